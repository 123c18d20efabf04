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

/// Returns all the built-in scenes, sorted by name.
std::vector<BuiltIn> built_in_scenes();
/// Returns the built-in scene with this name, in any letter case, or nothing if there is none.
std::optional<BuiltIn> find_built_in(std::string_view name);
Words built_in_names();

/// The text of a scene, from wherever a SCENE argument points.
struct Source {
    enum class Origin : std::uint8_t { user, built_in, recipe };

    /// The source's name in messages: a path, a built-in name or "<stdin>".
    std::string label;
    /// The name that replaces `{scene}` in output names.
    std::string name;
    std::string text;
    /// The file that the text was read from. It is empty for a built-in scene and standard input.
    Path file;
    Origin origin = Origin::user;

    /// Opens a scene file, "-" for standard input, a built-in scene, or an image or video that holds a
    /// recipe. A relative path starts at `base`. Throws InputError.
    static Source open(const std::string& argument, const Path& base = {});
    /// Opens the built-in scene with this name, even if a file has the same name. Throws InputError if there
    /// is none.
    static Source built_in(const std::string& name);

    /// Returns the parsed document, merged over those of any scenes that it extends. Throws InputError.
    [[nodiscard]] Value document() const;

    /// Loads the scene, after merging it over any scenes that it extends and applying `overrides`. Throws
    /// InputError.
    [[nodiscard]] Scene load(std::span<const Override> overrides, Kinds kinds, Diagnostics& warnings,
                             AssetStore& assets, const ShotSetting* as_shot = nullptr) const;
    [[nodiscard]] Scene load(std::span<const Override> overrides, Kinds kinds, Diagnostics& warnings) const {
        AssetStore assets;
        return load(overrides, kinds, warnings, assets);
    }
};

} // namespace seedreel
