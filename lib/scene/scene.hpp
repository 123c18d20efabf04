#pragma once

#include "core/params/document.hpp"
#include "core/system/file.hpp"
#include "scene/kind.hpp"

namespace seedreel {

struct Sequence;
struct Shot;

/// A scene with every key read and checked. It shows either a simulation, which `kind` and `model` describe,
/// or a `sequence` of shots; the other is null. Copies share them, and they no longer change.
struct Scene {
    /// For `{scene}` in output names: a built-in name or a file's stem.
    std::string name;
    const Kind* kind = nullptr;
    Settings settings;
    std::shared_ptr<Model> model;
    std::shared_ptr<Sequence> sequence;
    /// The files that it was read from: its own, which may be "-", those that it extends, and its assets.
    std::vector<Path> files;

    /// A scene is transparent either always or never.
    [[nodiscard]] bool is_transparent() const { return settings.background.from == transparent; }
    [[nodiscard]] Color background_at(const FrameTime& time) const;
    [[nodiscard]] Scene with_seed(std::int64_t seed) const;
    /// Whether any of its shots has a reaction, a spectrum or captions that follow the sound.
    [[nodiscard]] bool has_shots_following_audio() const;
    /// The files that its keys name, the kind's included.
    [[nodiscard]] NamedAssets assets() const;
    /// The shots of a sequence; none for a simulation.
    [[nodiscard]] std::span<const Shot> shots() const;
    /// What the scene's images are mostly made of, which decides how they compress best.
    [[nodiscard]] Artwork artwork() const { return kind != nullptr ? kind->artwork : Artwork::shaded; }
    /// The background and the size that the scene has where it gives none.
    [[nodiscard]] FrameDefaults defaults() const { return model ? model->defaults() : FrameDefaults{rgb(0)}; }
    /// Whether a layer's shape steers the simulation, as one that pipes avoid does.
    [[nodiscard]] bool is_shaped_by(const std::string& layer) const {
        return model && std::ranges::count(model->shaping_layers(), layer) > 0;
    }
    /// What keeps this scene from being shown up to `offset` after its start.
    [[nodiscard]] std::vector<Conflict> conflicts(const Fraction& offset) const;
    /// The keys of the whole file, bound to `shown` in place of the settings.
    [[nodiscard]] Keys keys(Settings& shown) const;
    /// Every key that is used, in a fixed order. It holds `at` only if that is given here.
    [[nodiscard]] Value recipe(const std::optional<Fraction>& at = std::nullopt) const;
};

/// A key that is read before the others, since it decides how they are.
Key leading_key(std::string name, const Value& value);

} // namespace seedreel
