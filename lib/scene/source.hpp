#pragma once

#include "core/base/text.hpp"
#include "core/params/document.hpp"
#include "core/system/file.hpp"
#include "scene/asset_store.hpp"
#include "scene/load_shots.hpp"
#include "scene/scene.hpp"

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

/// The text of a scene, from wherever a SCENE argument points.
struct Source {
    enum class Origin : std::uint8_t { user, built_in, recipe };

    /// For messages.
    std::string label;
    /// For `{scene}`.
    std::string name;
    std::string text;
    /// Empty for a built-in scene and standard input.
    Path file;
    Origin origin = Origin::user;

    /// A file, "-", a built-in name, or a PNG or video with a recipe. A relative path starts at `base`.
    /// Throws InputError.
    static Source open(const std::string& argument, const Path& base = {});
    /// Never a file of that name. Throws InputError.
    static Source built_in(const std::string& name);

    /// Its document, laid over those of any scenes that it extends. Throws InputError.
    [[nodiscard]] Value document() const;

    /// Lays it over any scenes that it extends, and applies the edits. Throws InputError.
    [[nodiscard]] Scene load(std::span<const Override> overrides, Kinds kinds, Diagnostics& warnings,
                             AssetStore& assets, const ShotSetting* as_shot = nullptr) const;
    [[nodiscard]] Scene load(std::span<const Override> overrides, Kinds kinds, Diagnostics& warnings) const {
        AssetStore assets;
        return load(overrides, kinds, warnings, assets);
    }
};

} // namespace seedreel
