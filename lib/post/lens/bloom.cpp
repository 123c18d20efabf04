#include "post/lens/bloom.hpp"

#include "core/image/blur.hpp"
#include "core/image/srgb.hpp"

namespace seedreel {
namespace {

/// The standard deviation of bloom's narrowest blur, as a fraction of the image's short side. Each further
/// blur is twice as wide as the one before.
constexpr double narrowest_glow = 0.0055;
constexpr std::array glow_weights{0.26F, 0.25F, 0.21F, 0.15F, 0.09F, 0.05F};

ImageOf<float> halved(const ImageOf<float>& fine) {
    const Rect area = fine.area();
    ImageOf<float> coarse(Rect::of({(area.width() + 1) / 2, (area.height() + 1) / 2}));
    for (int y = 0; y < coarse.area().bottom; ++y) {
        const float* upper = fine.at(area.left, area.top + 2 * y);
        const float* lower = fine.at(area.left, std::min(area.top + 2 * y + 1, area.bottom - 1));
        for (int x = 0; x < coarse.area().right; ++x) {
            const int left = 2 * x;
            const int right = std::min(left + 1, area.width() - 1);
            *coarse.at(x, y) = 0.25F * (upper[left] + upper[right] + lower[left] + lower[right]);
        }
    }
    return coarse;
}

/// Multiplies `fine` by `weight`, and adds `coarse` enlarged to twice its size.
SEEDREEL_VECTOR_CODE void add_enlarged(const ImageOf<float>& coarse, float weight, ImageOf<float>& fine) {
    const Rect area = fine.area();
    // This buffer holds a row of `coarse`, with its edge value repeated once at each end.
    std::vector<float> row(static_cast<std::size_t>(coarse.area().right) + 2);
    std::vector<float> wide(2 * row.size());
    for (int y = 0; y < area.height(); ++y) {
        const float* near = coarse.at(0, y / 2);
        const float* far =
            coarse.at(0, std::clamp(y / 2 + (y % 2 == 0 ? -1 : 1), 0, coarse.area().bottom - 1));
        std::transform(near, near + coarse.area().right, far, row.begin() + 1,
                       [](float a, float b) { return mix(a, b, 0.25F); });
        row.front() = row[1];
        row.back() = row[row.size() - 2];
        float* values = fine.at(area.left, area.top + y);
        for (std::size_t x = 0; x + 2 < row.size(); ++x) {
            wide[2 * x] = mix(row[x + 1], row[x], 0.25F);
            wide[2 * x + 1] = mix(row[x + 1], row[x + 2], 0.25F);
        }
        std::transform(values, values + area.width(), wide.begin(), values,
                       [weight](float value, float added) { return value * weight + added; });
    }
}

void spread(ImageOf<float>& plane, double sigma, std::span<const float> weights) {
    blur(plane, sigma);
    ImageOf<float> coarse = halved(plane);
    if (weights.size() > 1) {
        spread(coarse, sigma, weights.subspan(1));
    } else {
        std::ranges::fill(coarse.pixels(), 0.0F);
    }
    add_enlarged(coarse, weights.front(), plane);
}

SEEDREEL_VECTOR_CODE void add_glow(std::array<Enlarger::Row, 3> rows, int y, const Color* __restrict pixels,
                                   Color* __restrict results, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
        const Float3 glow{rows[0][i], rows[1][i], rows[2][i]};
        const LinearRgba original = light_in(pixels[i]);
        // The glow uses the screen blend mode, so it never clips. Over transparent pixels it becomes a colour
        // at full brightness, whose alpha is the glow's apparent brightness.
        const float veil = std::sqrt(greatest(glow));
        const Float3 over_nothing = glow * ((1 - original.alpha) / (veil + 1e-6F));
        const LinearRgba lit{original.color + glow * (grey(original.alpha) - original.color) + over_nothing,
                             original.alpha + (1 - original.alpha) * veil};
        store_light(lit, dither_at(static_cast<int>(i), y), results[i]);
    }
}

/// Adds the glow to a row of linear RGBA pixels. They have no upper limit, so a plain sum cannot clip.
SEEDREEL_VECTOR_CODE void add_glow(std::array<Enlarger::Row, 3> rows, int /*y*/,
                                   const LinearRgba* __restrict pixels, LinearRgba* __restrict results,
                                   std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
        const Float3 glow{rows[0][i], rows[1][i], rows[2][i]};
        const float alpha = pixels[i].alpha;
        const float veil = std::sqrt(least(greatest(glow), 1));
        results[i].color = pixels[i].color + glow * (alpha + (1 - alpha) / (veil + 1e-6F));
        results[i].alpha = alpha + (1 - alpha) * veil;
    }
}

} // namespace

template <class Pixel> Plate<Pixel> Bloom<Pixel>::operator()(const Plate<Pixel>& picture, double strength) {
    if (strength <= 0) {
        return output_.bypassed(picture);
    }
    return output_.repainted(strength, picture.size(),
                             picture.dirty.empty() ? DirtyRegion() : whole(picture.size()),
                             [&](Rect, ImageSpan<Pixel> result) { apply(strength, picture.image, result); });
}

template <class Pixel>
void Bloom<Pixel>::apply(double strength, ImageSpan<const Pixel> image, ImageSpan<Pixel> result) {
    const int side = image.size().short_side();
    const int factor = std::max(round_to_int(side / 270.0), 1);
    if (planes_[0].area().empty()) {
        planes_.fill(reduced_plane(image.size(), factor, 1));
    }
    reduce(image, factor, Emphasis::only_bright, planes_[0].area().grown(-1), planes_);
    for (ImageOf<float>& plane : std::span(planes_).first(3)) {
        fill_margin(plane, plane.area().grown(-1), 1);
        spread(plane, narrowest_glow * side / factor, glow_weights);
        std::ranges::transform(
            plane.pixels(), plane.pixels().begin(), [gain = static_cast<float>(strength)](float glow) {
                return greatest(gain * glow, 0) / (std::is_same_v<Pixel, LinearRgba> ? 2 : 1 + gain * glow);
            });
    }
    const int width = image.size().width;
    std::array glow{Enlarger(planes_[0], factor, 0, width), Enlarger(planes_[1], factor, 0, width),
                    Enlarger(planes_[2], factor, 0, width)};
    for (int y = 0; y < image.size().height; ++y) {
        add_glow({glow[0].row(y), glow[1].row(y), glow[2].row(y)}, y, image.at(0, y), result.at(0, y),
                 static_cast<std::size_t>(width));
    }
}

template class Bloom<Color>;
template class Bloom<LinearRgba>;

} // namespace seedreel
