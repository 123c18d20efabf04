#pragma once

#include "scene/asset_store.hpp"
#include "scene/sequence.hpp"

namespace seedreel {

/// The context that a scene takes from its sequence when it is loaded as a shot.
struct ShotSetting {
    const Settings& sequence;
    /// The seconds from the sequence's frame 0 to the shot's first frame.
    Fraction cue;
};

/// Loads the scene of each of `scene`'s shots, and makes its Sequence. Without `assets` it opens no file, so
/// each shot must hold its scene. Throws one InputError with all that is wrong.
void load_shots(Scene& scene, Kinds kinds, Diagnostics& warnings, AssetStore* assets);

} // namespace seedreel
