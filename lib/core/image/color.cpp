#include "core/image/color.hpp"

#include "core/base/error.hpp"
#include "core/base/math.hpp"
#include "core/base/text.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

std::uint8_t level(double value) {
    return static_cast<std::uint8_t>(std::clamp(round_to_int(value), 0, 255));
}

bool is_hex_color(std::string_view digits) {
    return (digits.size() == 3 || digits.size() == 4 || digits.size() == 6 || digits.size() == 8) &&
           digits.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

} // namespace

Color blend(Color from, Color to, double t) {
    const auto channel = [t](double a, double b) { return level(mix(a, b, t)); };
    return {channel(from.r, to.r), channel(from.g, to.g), channel(from.b, to.b), channel(from.a, to.a)};
}

Color with_opacity(Color color, double opacity) {
    color.a = level(255 * opacity);
    return color;
}

Color from_hsv(double hue, double saturation, double value) {
    const auto channel = [&](double sextant) {
        const double k = wrap(sextant + hue * 6, 6);
        return level(255 * value * (1 - saturation * saturate(std::min(k, 4 - k))));
    };
    return {channel(5), channel(3), channel(1), 255};
}

Color parse_color(std::string_view text) {
    const std::string name = lowered(trimmed(text));
    if (name == "transparent") {
        return transparent;
    }
    if (name.starts_with('#') && is_hex_color(name.substr(1))) {
        std::string digits;
        for (const char digit : name.substr(1)) {
            digits.append(name.size() <= 5 ? 2 : 1, digit);
        }
        digits.resize(8, 'f');
        const auto word = static_cast<std::uint32_t>(std::stoul(digits, nullptr, 16));
        Color color = rgb(word >> 8U);
        color.a = static_cast<std::uint8_t>(word);
        return color.a > 0 ? color : transparent;
    }
    for (const auto& [css_name, hex] : css_colors) {
        if (css_name == name) {
            return rgb(hex);
        }
    }
    Words known{"transparent"};
    for (const CssColor& color : css_colors) {
        known.emplace_back(color.name);
    }
    if (is_hex_color(name)) {
        known = {'#' + name};
    }
    throw InputError(fmt::format("{} is not a colour{}", in_quotes(text),
                                 suggestion(name, known, R"(; write "#rgb", "#rrggbb" or a CSS name)")));
}

std::string color_text(Color color) {
    const std::string text = fmt::format("#{:02x}{:02x}{:02x}{:02x}", color.r, color.g, color.b, color.a);
    return color.a == 0 ? "transparent" : text.substr(0, color.a == 255 ? 7 : 9);
}

} // namespace seedreel
