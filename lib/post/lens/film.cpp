#include "post/lens/film.hpp"

#include "core/base/float_math.hpp"
#include "core/image/srgb.hpp"

#include <cstring>

namespace seedreel {
namespace {

/// Returns the grain's noise at a position. It lies between -1 and 1, and is most often near 0.
SEEDREEL_INLINE float grain_at(int x, int y) {
    std::uint32_t bits =
        static_cast<std::uint32_t>(x) * 0x9e3779b1U ^ static_cast<std::uint32_t>(y) * 0x85ebca77U;
    bits = (bits ^ bits >> 15U) * 0x2c1b3c6dU;
    bits = (bits ^ bits >> 13U) * 0x297a2d39U;
    return static_cast<float>(static_cast<std::int32_t>((bits >> 24U) + (bits >> 16U & 255U)) - 255) *
           (1.0F / 255);
}

/// Returns the factor by which the vignette multiplies the sRGB levels of the pixel at (x, y).
SEEDREEL_INLINE float left_by_vignette(float vignette, Size frame, int x, int y) {
    const float across = 2 / static_cast<float>(frame.width);
    const float down = squared((static_cast<float>(y) + 0.5F) * 2 / static_cast<float>(frame.height) - 1);
    // `outward` is 0 in the middle of the image, and 1 in a corner.
    const float outward = 0.5F * (squared((static_cast<float>(x) + 0.5F) * across - 1) + down);
    return 1 - vignette * outward * (0.3F + outward * (1.1F - 0.6F * outward));
}

/// The greatest number of pixels in a row that the film stage processes at once.
constexpr int film_run = 256;
/// A run of pixels as sRGB levels that are not yet rounded, with straight alpha.
struct FilmLevels {
    Float3Array<film_run> color;
    std::array<std::uint32_t, film_run> alpha;
};

SEEDREEL_VECTOR_CODE void expose(std::span<const Color> pixels, float gain, FilmLevels& __restrict levels) {
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        std::uint32_t word = 0;
        std::memcpy(&word, &pixels[i], sizeof word);
        const auto level = [word](unsigned shift) {
            return static_cast<float>(static_cast<std::int32_t>(word >> shift & 255U));
        };
        levels.color.set(i, {level(0), level(8), level(16)});
        levels.alpha[i] = word >> 24U;
    }
    if (gain == 1) {
        return;
    }
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        levels.color.set(i, to_floats(light_of(pixels[i])) * gain);
    }
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        levels.color.set(i, srgb_levels(levels.color[i]));
    }
}

/// Converts linear RGBA pixels to sRGB levels, applying exposure, the vignette and the tone curve. The
/// vignette comes before the tone curve, so that a highlight in a corner stays white.
SEEDREEL_VECTOR_CODE void expose(std::span<const LinearRgba> pixels, Film::Stock stock, Size frame, Rect run,
                                 FilmLevels& __restrict levels) {
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        const float gain = stock.gain * squared(left_by_vignette(stock.vignette, frame,
                                                                 run.left + static_cast<int>(i), run.top));
        const float alpha = saturate(pixels[i].alpha);
        levels.color.set(i,
                         srgb_levels(tone_curve(pixels[i].color *
                                                (255 * alpha >= 0.5F ? gain / greatest(alpha, 1e-4F) : 0))));
        levels.alpha[i] = nearest_byte(255 * alpha);
    }
}

/// Applies contrast and saturation. Both work on sRGB levels and not on linear light, as CSS's filters do.
SEEDREEL_VECTOR_CODE void grade(float contrast, float saturation, std::size_t count, FilmLevels& levels) {
    constexpr float middle = 127.5F;
    for (std::size_t i = 0; i < count; ++i) {
        const Float3 color = mix(grey(levels.alpha[i] != 0 ? middle : 0), levels.color[i], contrast);
        levels.color.set(i, mix(grey(dot(color, {0.2126F, 0.7152F, 0.0722F})), color, saturation));
    }
}

/// Applies the vignette, grain and dither to a run of levels, and rounds them to 8-bit pixels. `run` is the
/// levels' place in the image.
SEEDREEL_VECTOR_CODE void finish_run(Film::Stock stock, Size frame, Rect run,
                                     const FilmLevels& __restrict levels, Color* __restrict results) {
    const int y = run.top;
    for (std::size_t i = 0; i < static_cast<std::size_t>(run.width()); ++i) {
        const int x = run.left + static_cast<int>(i);
        const float kept = left_by_vignette(stock.vignette, frame, x, y);
        // An encoder drops grain that is finer than two pixels, or fainter than a level or two.
        const float grain = stock.dither > 0 ? 3 * stock.dither * grain_at(x / 2, y / 2) : 0;
        const float added = 0.5F + 0.98F * dither_at(x, y) + grain;
        const auto byte = [&](float level) {
            const float changed = levels.alpha[i] != 0 ? least(level, 255) * kept + added : level;
            return static_cast<std::uint32_t>(static_cast<int>(least(greatest(changed, 0), 255)));
        };
        const std::uint32_t color =
            byte(levels.color.x[i]) | byte(levels.color.y[i]) << 8U | byte(levels.color.z[i]) << 16U;
        const std::uint32_t word = color | levels.alpha[i] << 24U;
        std::memcpy(static_cast<void*>(results + i), &word, sizeof word);
    }
}

} // namespace

Plate<Color> Film::operator()(const Plate<Color>& input, const Lens& lens) {
    return lens.vignette > 0 || lens.dither > 0 || lens.is_graded() ? develop(input, lens)
                                                                    : output_.bypassed(input);
}

Plate<Color> Film::operator()(const Plate<LinearRgba>& input, const Lens& lens) {
    return develop(input, lens);
}

template <class Pixel> Plate<Color> Film::develop(const Plate<Pixel>& input, const Lens& lens) {
    const Stock stock{static_cast<float>(power_of_two(lens.exposure)), static_cast<float>(lens.contrast),
                      static_cast<float>(lens.saturation), static_cast<float>(lens.vignette),
                      static_cast<float>(lens.dither)};
    return output_.repainted(stock, input.size(), input.dirty, [&](Rect area, MutableImageView result) {
        FilmLevels levels;
        for (const Rect run : divided(area, {film_run, 1})) {
            Stock rest = stock;
            if constexpr (std::is_same_v<Pixel, LinearRgba>) {
                expose(input.image.row(run.top, run), stock, input.size(), run, levels);
                rest.vignette = 0;
            } else {
                expose(input.image.row(run.top, run), stock.gain, levels);
            }
            if (stock.contrast != 1 || stock.saturation != 1) {
                grade(stock.contrast, stock.saturation, run.size().area(), levels);
            }
            finish_run(rest, input.size(), run, levels, result.at(run.left, run.top));
        }
    });
}

} // namespace seedreel
