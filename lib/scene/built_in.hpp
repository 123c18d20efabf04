#pragma once

#include "base/text.hpp"

#include <optional>

namespace seedreel {

/// A file of `scenes/`, compiled into the program.
struct BuiltIn {
    std::string name;
    /// The comment on the file's first line.
    std::string_view summary;
    std::string_view text;
};

/// Sorted by name.
std::vector<BuiltIn> built_in_scenes();
/// In any letter case.
std::optional<BuiltIn> find_built_in(std::string_view name);
Words built_in_names();

} // namespace seedreel
