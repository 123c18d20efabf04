#pragma once

// An edit is a scene with [[shots]] in place of a kind. Each shot is a whole scene of its own.

#include "base/frame_time.hpp"
#include "params/document.hpp"
#include "params/keys.hpp"

#include <memory>

namespace seedreel {

struct Scene;

enum class ShotTransition : std::uint8_t { cut, fade, wipe };

/// One [[shots]] table. Times are in seconds.
struct Shot {
    static constexpr std::size_t most = 1000;

    /// A name or a path; or, as in a recipe, the scene's own table.
    Value source;
    std::vector<Edit> set;
    /// Without it, the scene's own.
    std::optional<Fraction> duration;
    ShotTransition transition = ShotTransition::cut;
    std::optional<Fraction> transition_time;
    /// Degrees clockwise from up, towards which a wipe runs.
    double angle = 90;
    /// The table's place in the file.
    std::string where;

    /// Once it is loaded, it has both of those times, the edit's time at which it begins, and its scene.
    Fraction cue;
    std::shared_ptr<const Scene> scene;

    Keys keys();
    /// Its scene with the edit's seed added to its own.
    [[nodiscard]] Scene scene_for(std::int64_t seed) const;
    /// Maps a moment of the edit to this shot, which has then been running for `elapsed` seconds. The shot
    /// follows the sound that the edit plays at that moment. If the edit is silent, captions count from the
    /// start of the shot.
    [[nodiscard]] FrameTime time_at(const FrameTime& edit_time, const Fraction& elapsed) const;
};

Field shots_field(std::vector<Shot>& shots);

/// The index of the shot that has last begun at a time of the edit.
std::size_t shot_at(std::span<const Shot> shots, const Fraction& time);

} // namespace seedreel
