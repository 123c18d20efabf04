#pragma once

#include "core/base/math.hpp"
#include "core/image/color.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

namespace seedreel {

// These functions convert between sRGB levels and linear light. They do not call the C library, whose results
// differ by machine.

/// Returns the `n`th root of `x` by Newton's method. `x` must be from 0 to about 1.
constexpr double nth_root(double x, int n) {
    double root = 1.125;
    for (int step = 0; x > 0 && step < 200; ++step) {
        double power = 1;
        for (int i = 1; i < n; ++i) {
            power *= root;
        }
        const double next = ((n - 1) * root + x / power) / n;
        if (next >= root) {
            break;
        }
        root = next;
    }
    return x > 0 ? root : 0;
}

/// The linear light of each sRGB level in steps of one half. Even entries are the 256 levels, and odd entries
/// are the rounding thresholds between them.
inline constexpr auto half_level_light = [] {
    std::array<double, 511> table{};
    for (std::size_t i = 0; i < table.size(); ++i) {
        const double encoded = static_cast<double>(i) / 510;
        const double base = (encoded + 0.055) / 1.055;
        table[i] = encoded <= 0.04045 ? encoded / 12.92 : base * base * nth_root(base * base, 5);
    }
    return table;
}();

constexpr double light_of(std::uint8_t level) { return half_level_light[std::size_t{2} * level]; }
/// Returns a colour's red, green and blue in linear light, and ignores its alpha.
inline Vec3 light_of(Color color) { return {light_of(color.r), light_of(color.g), light_of(color.b)}; }

/// Returns the 8-bit sRGB level that is nearest to a linear light from 0 to 1.
inline std::uint8_t level_of(double light) {
    return static_cast<std::uint8_t>(
        (std::ranges::upper_bound(half_level_light, light) - half_level_light.begin()) / 2);
}

/// Converts linear light to an unrounded sRGB level from 0 to 255.
inline double exact_level_of(double light) {
    light = std::clamp(light, 0.0, half_level_light.back());
    const auto* above = std::lower_bound(half_level_light.begin() + 1, half_level_light.end(), light);
    return (static_cast<double>(above - half_level_light.begin()) - (*above - light) / (*above - above[-1])) /
           2;
}

// A colour in Björn Ottosson's Oklab, a colour space in which equal steps look equal. Our conversions give
// the same bits on every machine.

struct Oklab {
    /// The lightness is 0 for black and 1 for white.
    double lightness = 0;
    /// Oklab's a and b coordinates, which point towards red and towards yellow. The vector's length is the
    /// chroma, and its direction is the hue.
    Vec2 tint;
};

inline Oklab mix(Oklab from, Oklab to, double t) {
    return {mix(from.lightness, to.lightness, t), mix(from.tint, to.tint, t)};
}

/// Converts an sRGB colour to Oklab, ignoring its alpha.
Oklab to_oklab(Color color);
/// Converts Oklab to an opaque sRGB colour, clamping each channel.
Color from_oklab(Oklab lab);
/// Converts Oklab to unrounded sRGB levels of red, green and blue, each clamped from 0 to 255.
Vec3 srgb_levels(Oklab lab);

/// Converts Oklab to an opaque sRGB colour. A colour outside sRGB loses chroma until it fits, and keeps its
/// lightness and hue.
Color from_oklab_keeping_hue(Oklab lab);

/// Returns the fraction by which to mix two colours with these alphas, `t` of the way between them. The more
/// opaque one counts for more, as in CSS, so a fade to transparent keeps its hue.
inline double weighted_by_alpha(double from, double to, double t) {
    const double alpha = mix(from, to, saturate(t));
    return from == to || alpha == 0 ? t : saturate(t) * to / alpha;
}

/// Interpolates between two colours in Oklab. `t` may lie outside 0 to 1.
Color mix_in_oklab(Color from, Color to, double t);

/// Returns a pixel's dither offset, from -0.5 to 0.5, to add to a level before it is rounded. It is
/// the R2 sequence over the pixels, whose neighbouring values differ as much as they can, so it shows no
/// grain.
inline float dither_at(int x, int y) {
    const std::uint32_t phase =
        static_cast<std::uint32_t>(x) * 0xc13fa9a9U + static_cast<std::uint32_t>(y) * 0x91e10da5U;
    return static_cast<float>(static_cast<std::int32_t>(phase >> 8U)) * 0x1p-24F - 0.5F;
}

} // namespace seedreel
