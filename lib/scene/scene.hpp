#pragma once

#include "params/document.hpp"
#include "scene/kind.hpp"

namespace seedreel {

/// A scene with every key read and checked. Copies share the model, which no longer changes.
struct Scene {
    /// For `{scene}` in output names: a built-in name or a file's stem.
    std::string name;
    const Kind* kind = nullptr;
    Settings settings;
    std::shared_ptr<Model> model;

    [[nodiscard]] Color background() const {
        return settings.background.value_or(model->defaults().background);
    }
    /// The scene time that is `offset` after the start.
    [[nodiscard]] Fraction time_at(const Fraction& offset) const;
    [[nodiscard]] Scene with_seed(std::int64_t seed) const;
    /// What keeps this scene from being shown up to `offset` after its start.
    [[nodiscard]] std::vector<Conflict> conflicts(const Fraction& offset) const;
    /// The keys of the whole file, bound to `shown` in place of the settings.
    [[nodiscard]] Keys keys(Settings& shown) const;
    /// Every key that is used, in a fixed order. It holds `at` only if that is given here.
    [[nodiscard]] Value recipe(const std::optional<Fraction>& at = std::nullopt) const;
};

/// Reads a document after applying `edits` to it. Throws one InputError with all that is wrong.
/// Keys that the scene's other keys make useless are added to `warnings`.
Scene load_scene(Value root, std::span<const Edit> edits, Kinds kinds, Diagnostics& warnings);

} // namespace seedreel
