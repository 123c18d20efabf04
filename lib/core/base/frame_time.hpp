#pragma once

#include "core/base/fraction.hpp"

#include <optional>

namespace seedreel {

/// The three times of one moment, in seconds. `Settings::time_at` computes them once for a frame, and
/// `Shot::time_at` maps them for each shot.
struct FrameTime {
    /// The time since the output's frame 0, or in a shot since the shot began. Countdowns, `show` and the
    /// stamp follow it.
    Fraction output = 0;
    /// The time of the simulation and the keyframes. It begins at the scene's `start`, and wraps in a loop.
    Fraction scene = 0;
    /// The position in the sound that plays at this moment. Reactions, spectra and captions
    /// follow it. It keeps counting when the sound loops.
    Fraction audio = 0;

    /// Returns this moment with `audio` wrapped into a sound that loops after `period`, if there is a period.
    [[nodiscard]] FrameTime with_audio_wrapped(const std::optional<Fraction>& period) const {
        return {output, scene, period ? audio.modulo(*period) : audio};
    }
};

} // namespace seedreel
