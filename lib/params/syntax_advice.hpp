#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace seedreel {

/// What is wrong with a whole text that is not TOML at all: JSON, YAML or markup.
std::optional<std::string> foreign_format_advice(std::string_view text);

/// The cause and the mend for a line that TOML refused, if it is one of the slips that people make.
std::optional<std::string> line_advice(std::string_view line);

/// The line, from 1, where keys or brackets first nest deeper than `limit`; else 0.
/// The TOML parser recurses once a level, so this runs before it.
std::size_t line_nested_past(std::string_view text, int limit);

} // namespace seedreel
