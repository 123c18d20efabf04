#pragma once

#include "core/params/document.hpp"
#include "core/system/file.hpp"
#include "scene/kind.hpp"

namespace seedreel {

struct Sequence;
struct Shot;

/// A scene with every key read and checked. It shows either a simulation, which `kind` and `model` describe,
/// or a `sequence` of shots. The pointers for the other case are null. Copies of a scene share the model and
/// the sequence, which do not change after loading.
struct Scene {
    /// The name that replaces `{scene}` in output names. It is a built-in name or a file's stem.
    std::string name;
    const Kind* kind = nullptr;
    Settings settings;
    std::shared_ptr<Model> model;
    std::shared_ptr<Sequence> sequence;
    /// The files that the scene was read from: the scene file, which may be "-", the files that it extends,
    /// and its assets.
    std::vector<Path> files;

    /// Returns whether the background is transparent. That is the same at every time.
    [[nodiscard]] bool is_transparent() const { return settings.background.from == transparent; }
    [[nodiscard]] Color background_at(const FrameTime& time) const;
    [[nodiscard]] Scene with_seed(std::int64_t seed) const;
    /// Returns whether any of the scene's shots has a reaction, a spectrum or captions that follow the sound.
    [[nodiscard]] bool has_shots_following_audio() const;
    /// Returns the files that the scene's keys name, including the kind's keys.
    [[nodiscard]] NamedAssets assets() const;
    /// Returns the shots of a sequence. The result is empty for a simulation.
    [[nodiscard]] std::span<const Shot> shots() const;
    /// Returns what the scene's images are mostly made of, which decides how they compress best.
    [[nodiscard]] Artwork artwork() const { return kind != nullptr ? kind->artwork : Artwork::shaded; }
    /// Returns the background and the size that the scene gets if it leaves those keys out.
    [[nodiscard]] FrameDefaults defaults() const { return model ? model->defaults() : FrameDefaults{rgb(0)}; }
    /// Returns whether a layer's shape steers the simulation, as one that pipes avoid does.
    [[nodiscard]] bool is_shaped_by(const std::string& layer) const {
        return model && std::ranges::count(model->shaping_layers(), layer) > 0;
    }
    /// Returns the errors and warnings from keys that are wrong together, if the scene is shown for its
    /// duration, or up to `offset` seconds after its start if that is later.
    [[nodiscard]] std::vector<Conflict> conflicts(const Fraction& offset) const;
    /// Returns all the keys of a scene file. The common keys are bound to `shown` in place of this scene's
    /// settings.
    [[nodiscard]] Keys keys(Settings& shown) const;
    /// Returns the scene's recipe: every key that is in use, in a fixed order. It has the key `at` only if
    /// the argument is given.
    [[nodiscard]] Value recipe(const std::optional<Fraction>& at = std::nullopt) const;
};

/// Makes a key that always writes `value` and ignores what it reads. It stands for a key such as `format` or
/// `kind`, which is read before the others because it decides how they are read.
Key leading_key(std::string name, const Value& value);

} // namespace seedreel
