#pragma once

#include <span>
#include <string_view>

namespace seedreel {

/// A source file that the build compiled into the program.
struct EmbeddedFile {
    /// From the top of the source tree.
    std::string_view path;
    std::string_view text;
};

/// Sorted by path. Defined in a generated file.
std::span<const EmbeddedFile> embedded_files();
/// The file must exist.
std::string_view embedded(std::string_view path);

} // namespace seedreel
