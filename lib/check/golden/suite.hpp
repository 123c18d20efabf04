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
    /// The start of a `seedreel render` command that renders this case's scene from the working directory.
    std::string command;
};

struct Suite {
    Path path;
    std::vector<Case> cases;
    /// The paths of the suite's file and of the files that its scenes were read from.
    std::vector<Path> inputs;

    /// Reads a suite and loads every case's scene. Throws one InputError that lists all the errors.
    static Suite load(const Path& path, Kinds kinds, Diagnostics& warnings, AssetStore assets = AssetStore());
    static Suite parse(std::string_view text, const Path& path, Kinds kinds, Diagnostics& warnings,
                       AssetStore assets = AssetStore());

    [[nodiscard]] Path golden_folder() const { return path.parent_path() / "golden"; }
    [[nodiscard]] Path golden_path(const Case& owner, std::int64_t frame) const;
};

} // namespace seedreel
