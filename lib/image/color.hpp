#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace seedreel {

/// sRGB with straight alpha, in the byte order of a frame's pixels.
struct Color {
    std::uint8_t r = 0;
    std::uint8_t g = 0;
    std::uint8_t b = 0;
    std::uint8_t a = 0;

    friend bool operator==(Color, Color) = default;
};

inline constexpr Color transparent{};

/// sRGB whose colour has been multiplied by its alpha, as shapes are blended. Where a pixel is opaque or
/// wholly clear, it has the same bytes as a Color.
struct Premultiplied {
    std::uint8_t r = 0;
    std::uint8_t g = 0;
    std::uint8_t b = 0;
    std::uint8_t a = 0;

    friend bool operator==(Premultiplied, Premultiplied) = default;
};

/// An opaque colour from 0xrrggbb.
constexpr Color rgb(std::uint32_t hex) {
    return {static_cast<std::uint8_t>(hex >> 16U), static_cast<std::uint8_t>(hex >> 8U),
            static_cast<std::uint8_t>(hex), 255};
}

/// `t` is 0 to 1.
Color blend(Color from, Color to, double t);
Color with_opacity(Color color, double opacity);
/// Each argument is 0 to 1; the hue wraps.
Color from_hsv(double hue, double saturation, double value);

/// "#rgb", "#rrggbb", a CSS name or "transparent", in any letter case. Throws InputError.
Color parse_color(std::string_view text);
/// "#rrggbb" or "transparent".
std::string color_text(Color color);

} // namespace seedreel
