#include "post/lens/shutter.hpp"

#include "core/base/math.hpp"

namespace seedreel {

std::vector<Fraction> Shutter::delays(const Lens& lens, const Fraction& fps) {
    const Fraction open = Fraction(round_to_int(lens.shutter * 100), 36'000) / fps;
    std::vector<Fraction> all{0};
    for (int sample = 1; sample < lens.shutter_samples && lens.shutter > 0; ++sample) {
        all.push_back(open * sample / lens.shutter_samples);
    }
    return all;
}

std::optional<Plate<Color>> Shutter::operator()(const Plate<Color>& picture, std::size_t count) {
    if (count == 1) {
        return output_.bypassed(picture);
    }
    add(picture.image);
    if (count_ < count) {
        return std::nullopt;
    }
    return output_.repainted({}, picture.size(), whole(picture.size()),
                             [this](Rect, MutableImageView result) { take_mean(result); });
}

std::optional<Plate<LinearRgba>> LinearShutter::operator()(const Plate<LinearRgba>& picture,
                                                           std::size_t count) {
    if (count == 1) {
        return output_.bypassed(picture);
    }
    const float kept = count_ == 0 ? 0 : 1;
    const float share = 1 / static_cast<float>(count);
    Plate<LinearRgba> mean =
        output_.repainted({}, picture.size(), whole(picture.size()), [&](Rect, ImageSpan<LinearRgba> sums) {
            std::ranges::transform(sums.pixels(), picture.image.pixels(), sums.pixels().begin(),
                                   [=](LinearRgba sum, LinearRgba sample) {
                                       return LinearRgba{sum.color * kept + sample.color * share,
                                                         sum.alpha * kept + sample.alpha * share};
                                   });
        });
    count_ = (count_ + 1) % count;
    return count_ == 0 ? std::optional(std::move(mean)) : std::nullopt;
}

void Shutter::add(ImageView picture) {
    sums_.resize(picture.pixels().size());
    for (auto sum = sums_.begin(); const Color pixel : picture.pixels()) {
        (sum++)->add(pixel);
    }
    ++count_;
}

void Shutter::take_mean(MutableImageView image) {
    const LinearSum::Levels& levels = LinearSum::levels();
    for (auto sum = sums_.begin(); Color & pixel : image.pixels()) {
        pixel = sum->mean(count_, levels);
        *sum++ = {};
    }
    count_ = 0;
}

} // namespace seedreel
