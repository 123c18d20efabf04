#pragma once

#include "core/params/keys.hpp"

#include <filesystem>
#include <string>

namespace seedreel {

/// A font, an image or a sound track that a scene names. A scene file gives its path. A recipe gives its name
/// and its hash, as "logo.png#xxh3:0123456789abcdef", which a scene file may do too.
struct Asset {
    /// Parses a path, with or without a hash, and does not open the file. Throws InputError.
    static Asset read(const Value& value);

    /// Returns the asset as a recipe writes it: the file's name, followed by its hash if that is known.
    [[nodiscard]] std::string text() const;

    Field field();

    /// The file's path, which is absolute or relative to the working directory.
    std::filesystem::path path;
    /// The hash of the file's contents. It is empty until the file has been read, unless the scene gives it.
    std::string hash;
    /// The location of the value that names this asset, for error messages.
    std::string where;
};

/// A list of assets, each with the dotted name of the key that names it.
using NamedAssets = std::vector<std::pair<std::string, Asset>>;

} // namespace seedreel
