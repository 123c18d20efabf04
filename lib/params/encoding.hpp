#pragma once

#include <string>
#include <string_view>

namespace seedreel {

/// Text as people save it, as UTF-8 with "\n" line ends and no byte-order mark. It takes UTF-8, UTF-16
/// and UTF-32 in either byte order, and Windows-1252, which covers Latin-1. Throws InputError.
std::string decode_text(std::string_view bytes);

/// The length of the UTF-8 character at the front of `text`, or 0 if there is no valid one.
std::size_t character_length(std::string_view text);

} // namespace seedreel
