#pragma once

#include "check/compare/comparison.hpp"
#include "render/selection.hpp"
#include "scene/asset_store.hpp"

namespace seedreel {

struct Case {
    std::string name;
    Scene scene;
    Selection frames;
    Tolerance tolerance;
    /// The start of a `seedreel render` command for this scene, from the working directory.
    std::string command;
};

struct Suite {
    Path path;
    std::vector<Case> cases;
    /// The suite and its scene files.
    std::vector<Path> inputs;

    /// Loads every case's scene too. Throws one InputError with all that is wrong.
    static Suite load(const Path& path, Kinds kinds, Diagnostics& warnings, AssetStore assets = AssetStore());
    static Suite parse(std::string_view text, const Path& path, Kinds kinds, Diagnostics& warnings,
                       AssetStore assets = AssetStore());

    [[nodiscard]] Path golden_folder() const { return path.parent_path() / "golden"; }
    [[nodiscard]] Path golden_path(const Case& owner, std::int64_t frame) const;
};

} // namespace seedreel
