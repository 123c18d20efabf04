#pragma once

#include "golden/comparison.hpp"
#include "pipeline/selection.hpp"

#include <set>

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
    static Suite load(const Path& path, Kinds kinds, Diagnostics& warnings);
    static Suite parse(std::string_view text, const Path& path, Kinds kinds, Diagnostics& warnings);

    [[nodiscard]] Path golden_folder() const { return path.parent_path() / "golden"; }
    [[nodiscard]] Path golden_path(const Case& owner, std::int64_t frame) const;

    /// What the other TOML files in the suite's folder say, since suites there share its golden folder.
    struct Neighbours {
        std::set<std::string> cases;
        /// For files that cannot be read, which may be suites.
        Diagnostics errors;
    };

    [[nodiscard]] Neighbours neighbours() const;
    /// PNG files in the golden folder that belong to no case here or in `others`.
    [[nodiscard]] std::vector<Path> orphans(const Neighbours& others) const;
};

} // namespace seedreel
