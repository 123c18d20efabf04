#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace seedreel {

/// Converts bytes from `encoding` to UTF-8. Returns nothing if they are not valid in that encoding, or if
/// iconv does not know it.
std::optional<std::string> decode_text(std::string bytes, const std::string& encoding);

/// Converts the bytes of a scene or a suite to UTF-8 a scene or a suite as UTF-8, with "\n" line ends and no
/// byte-order mark. Throws InputError.
///
/// It guesses among UTF-8, UTF-16, UTF-32 and Windows-1252, because format 1 was released with those guesses.
/// No other type of file may use it.
std::string decode_toml_text(std::string_view bytes);

} // namespace seedreel
