#include "post/lens/shutter.hpp"

#include "core/base/math.hpp"
#include "core/image/srgb.hpp"

namespace seedreel {
namespace {

constexpr std::uint32_t full_light = 65535;

constexpr auto whole_light_of = [] {
    std::array<std::uint32_t, 256> table{};
    for (std::size_t level = 0; level < table.size(); ++level) {
        table[level] =
            static_cast<std::uint32_t>(2 * light_of(static_cast<std::uint8_t>(level)) * full_light + 1) / 2;
    }
    return table;
}();

const std::vector<std::uint8_t>& levels_by_whole_light() {
    static const std::vector<std::uint8_t> table = [] {
        std::vector<std::uint8_t> levels;
        while (levels.size() <= full_light) {
            levels.push_back(level_of(static_cast<double>(levels.size()) / full_light));
        }
        return levels;
    }();
    return table;
}

} // namespace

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
        (*sum)[0] += whole_light_of[pixel.r] * pixel.a;
        (*sum)[1] += whole_light_of[pixel.g] * pixel.a;
        (*sum)[2] += whole_light_of[pixel.b] * pixel.a;
        (*sum++)[3] += pixel.a;
    }
    ++count_;
}

void Shutter::take_mean(MutableImageView image) {
    const std::vector<std::uint8_t>& levels = levels_by_whole_light();
    for (auto sum = sums_.begin(); Color & pixel : image.pixels()) {
        const std::uint32_t weight = (*sum)[3];
        const auto level = [&](std::size_t channel) {
            return levels[((*sum)[channel] + weight / 2) / weight];
        };
        const auto alpha = static_cast<std::uint8_t>((weight + count_ / 2) / count_);
        pixel = alpha > 0 ? Color{level(0), level(1), level(2), alpha} : transparent;
        *sum++ = {};
    }
    count_ = 0;
}

} // namespace seedreel
