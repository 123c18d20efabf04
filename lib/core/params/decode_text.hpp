#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace seedreel {

/// The bytes as UTF-8. Nothing if they are not in that encoding, or iconv does not know it.
std::optional<std::string> decode_text(std::string bytes, const std::string& encoding);

/// The bytes of a scene or a suite as UTF-8, with "\n" line ends and no byte-order mark. Throws InputError.
///
/// It guesses among UTF-8, UTF-16, UTF-32 and Windows-1252, because format 1 was released with those guesses.
/// No other type of file may use it.
std::string decode_toml_text(std::string_view bytes);

} // namespace seedreel
