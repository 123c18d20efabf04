#pragma once

// The [[react]] tables of a scene file, and how they add a sound's loudness to the keys' tracks.

#include "scene/envelopes.hpp"
#include "scene/keyframes.hpp"

namespace seedreel {

struct Settings;

/// One [[react]] table.
struct Reaction {
    std::string key;
    /// The band that it follows, or nothing if it pulses on the beat.
    std::optional<BandChoice> to = SoundBand::level;
    /// The number or vector that is added to the key at full loudness, or the colour that the key then has.
    Value amount;
    Fraction attack{1, 100};
    Fraction release{1, 5};
    /// The table's source location, for error messages.
    std::string where;

    Keys keys();
    [[nodiscard]] bool is_to_beat() const { return !to; }
};

Field reactions_field(std::vector<Reaction>& reactions);

/// Checks the settings' reactions, rewrites their amounts as a recipe has them, and adds them to the
/// animation. Throws one InputError with all that is wrong.
void add_reactions(Settings& settings, const TrackContext& context, Envelopes& envelopes,
                   Diagnostics& warnings);

} // namespace seedreel
