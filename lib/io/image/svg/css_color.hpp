#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace seedreel::svg {

/// Reads any CSS colour, and gives it as "#rrggbbaa" in sRGB, clipped as a browser clips it. `current` is the
/// value of currentColor. Gives nothing for invalid text, and refuses a colour that depends on the system.
std::optional<std::string> hex_color(std::string_view text, std::string_view current);

/// Reads any CSS colour, and returns it as "color(srgb r g b / a)", whose channels may lie outside the gamut.
/// `current` is the value of currentColor. Returns nothing for invalid text.
std::optional<std::string> unclipped_color(std::string_view text, std::string_view current);

/// Whether a colour is written as a name, in hex, or with plain rgb(), hsl() or hwb(). A browser mixes a
/// gradient of such colours in sRGB, and any other gradient in Oklab.
bool is_legacy_color(std::string_view text);

} // namespace seedreel::svg
