#pragma once

#include <string>
#include <string_view>

namespace seedreel {

/// One line of a cue as it should read. Tags and style codes are dropped, and entities become their
/// characters. A bracket that begins no known tag, as in "<3", is text.
std::string without_markup(std::string_view line);

} // namespace seedreel
