#pragma once

#include "scene/scene.hpp"

namespace seedreel {

/// One loaded shot of a sequence: a whole scene, and the times at which it shows. Times are in seconds.
struct Shot {
    Scene scene;
    /// The sequence's scene time at which this shot begins.
    Fraction start;
    /// The time until the next shot begins.
    Fraction duration;
    /// How this shot takes over from the one before, and how long that takes. A cut takes no time.
    ShotTransition transition = ShotTransition::cut;
    Fraction transition_time;
    /// The direction of a wipe, in degrees clockwise from up.
    double angle = 90;
    /// The source location of the shot's table, for error messages.
    std::string where;

    /// Returns the seed that this shot has in a sequence with `sequence_seed`. That is the sum of the shot's
    /// and the sequence's seeds, modulo 2^63.
    [[nodiscard]] std::int64_t seed_in(std::int64_t sequence_seed) const;
    /// Maps a moment of the sequence to this shot, which has then been running for `elapsed` seconds. The
    /// shot follows the sound that the sequence plays at that moment. If the sequence is silent, captions
    /// count from the start of the shot.
    [[nodiscard]] FrameTime time_at(const FrameTime& sequence_time, const Fraction& elapsed) const;
};

/// The shots that a scene with [[shots]] shows one after another. The manual calls such a scene an edit.
/// Where a function takes `settings`, they are those of that scene.
struct Sequence {
    std::vector<Shot> shots;

    /// Returns the sum of the shots' durations, in seconds.
    [[nodiscard]] Fraction length() const { return shots.back().start + shots.back().duration; }
    /// Returns the index of the last shot that has begun at a scene time.
    [[nodiscard]] std::size_t index_at(const Fraction& time) const;
    /// Returns the shot after the one at `index`. The first shot follows the last.
    [[nodiscard]] const Shot& after(std::size_t index) const { return shots[(index + 1) % shots.size()]; }
    /// Returns the index of the shot that the last frame shows. In a loop, that shot runs on under the first
    /// shot's transition.
    [[nodiscard]] std::size_t last_shown(const Settings& settings) const;
    /// Returns whether the sequence is a loop that may wrap from its last frame to its first while the shot
    /// at `index` is showing.
    [[nodiscard]] bool crosses_loop_point(const Settings& settings, std::size_t index) const;
    /// Returns how many seconds a shot is shown for, including the next shot's transition, if the sequence
    /// runs to the scene time `end`.
    [[nodiscard]] Fraction time_shown(std::size_t index, const Fraction& end) const;
    /// Returns the stretch of sound that a shot's reactions treat as a loop, if any. That is the whole
    /// sequence for a shot that crosses the sequence's loop point, and the shot's length for a looping shot
    /// that is shown only once.
    [[nodiscard]] std::optional<AudioLoop> audio_loop(const Settings& settings, std::size_t index) const;
    /// Returns the conflicts that keep the sequence or its shots from being shown up to the scene time
    /// `latest`.
    [[nodiscard]] std::vector<Conflict> conflicts(const Settings& settings, const Fraction& latest) const;
};

} // namespace seedreel
