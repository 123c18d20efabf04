#pragma once

#include "scene/asset_store.hpp"
#include "scene/scene.hpp"

namespace seedreel {

/// Stands in for the kind of a scene that has shots. Its state is that of the shot which has last begun.
const Kind& edit_kind();

/// What a shot takes from its edit.
struct ShotSetting {
    const Settings& edit;
    Fraction cue;
    /// How long it is seen, with the next one's transition; nothing if that is its own duration and
    /// `overlap`.
    std::optional<Fraction> duration;
    Fraction overlap;
};

/// Loads each shot's scene, and works out the cues. Without `assets` it opens no file, so each shot must hold
/// its scene. Throws one InputError with all that is wrong.
void load_shots(Scene& edit, Kinds kinds, Diagnostics& warnings, AssetStore* assets);

/// The sum of the shots' durations.
Fraction length_of_shots(const Settings& edit);

} // namespace seedreel
