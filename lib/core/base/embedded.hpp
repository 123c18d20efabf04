#pragma once

#include <span>
#include <string_view>

namespace seedreel {

/// A source file that the build compiled into the program.
struct EmbeddedFile {
    /// The file's path, relative to the top of the source tree.
    std::string_view path;
    std::string_view text;
};

/// Returns all the embedded files, sorted by path. The build generates the definition.
std::span<const EmbeddedFile> embedded_files();
/// Returns the text of the embedded file with this path, which must exist.
std::string_view embedded(std::string_view path);

} // namespace seedreel
