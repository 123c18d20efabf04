#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace seedreel::svg {

/// Reads any CSS colour, and gives it as "#rrggbbaa" in sRGB, clipped as a browser clips it. `current` is the
/// value of currentColor. Gives nothing for invalid text, and refuses a colour that depends on the system.
std::optional<std::string> hex_color(std::string_view text, std::string_view current);

} // namespace seedreel::svg
