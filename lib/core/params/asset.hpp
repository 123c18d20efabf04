#pragma once

#include "core/params/keys.hpp"

#include <filesystem>
#include <string>

namespace seedreel {

/// A font, an image or a sound track that a scene names. A scene file gives its path. A recipe gives its name
/// and its hash, as "logo.png#xxh3:0123456789abcdef", which a scene file may do too.
struct Asset {
    /// Throws InputError. It opens nothing.
    static Asset read(const Value& value);

    /// As a recipe has it.
    [[nodiscard]] std::string text() const;

    Field field();

    /// From the working directory.
    std::filesystem::path path;
    /// Empty until the file has been read, unless the scene gives it.
    std::string hash;
    /// The place that names it.
    std::string where;
};

/// Each with its dotted key.
using NamedAssets = std::vector<std::pair<std::string, Asset>>;

} // namespace seedreel
