#pragma once

#include "scene/scene.hpp"

namespace seedreel {

/// One loaded shot of a sequence: a whole scene of its own, and when it shows. Times are in seconds.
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
    /// The place of the shot's table in the scene file.
    std::string where;

    /// The seed that this shot has in a sequence with this seed: the sum of the two, modulo 2^63.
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

    /// The sum of the shots' durations.
    [[nodiscard]] Fraction length() const { return shots.back().start + shots.back().duration; }
    /// The index of the last shot that has begun at a scene time.
    [[nodiscard]] std::size_t index_at(const Fraction& time) const;
    /// The shot that follows one. The first shot follows the last.
    [[nodiscard]] const Shot& after(std::size_t index) const { return shots[(index + 1) % shots.size()]; }
    /// The index of the shot that the last frame shows. In a loop, it runs on under the first transition.
    [[nodiscard]] std::size_t last_shown(const Settings& settings) const;
    /// Whether the sequence is a loop whose last frame may lead on to its first in the middle of this shot.
    [[nodiscard]] bool crosses_loop_point(const Settings& settings, std::size_t index) const;
    /// How long a shot is shown, including the next shot's transition, if the sequence runs to the scene time
    /// `end`.
    [[nodiscard]] Fraction time_shown(std::size_t index, const Fraction& end) const;
    /// The stretch of sound that a shot's reactions treat as a loop, if any. That is the whole sequence for a
    /// shot that crosses its loop point, and the shot's own length for a loop that is shown only once.
    [[nodiscard]] std::optional<AudioLoop> audio_loop(const Settings& settings, std::size_t index) const;
    /// What keeps the sequence from being shown up to the scene time `latest`.
    [[nodiscard]] std::vector<Conflict> conflicts(const Settings& settings, const Fraction& latest) const;
};

} // namespace seedreel
