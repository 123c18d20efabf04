#pragma once

#include "params/document.hpp"
#include "scene/kind.hpp"
#include "system/file.hpp"

namespace seedreel {

/// A scene with every key read and checked. Copies share the model, which no longer changes.
struct Scene {
    /// For `{scene}` in output names: a built-in name or a file's stem.
    std::string name;
    const Kind* kind = nullptr;
    Settings settings;
    std::shared_ptr<Model> model;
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
    [[nodiscard]] bool is_edit() const { return !settings.shots.empty(); }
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
