#pragma once

#include "params/document.hpp"
#include "params/keys.hpp"

#include <memory>

namespace seedreel {

enum class ShotTransition : std::uint8_t { cut, fade, wipe };

/// One [[shots]] table, as a scene file gives it. Times are in seconds.
struct ShotKeys {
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

    Keys keys();
};

Field shots_field(std::vector<ShotKeys>& shots);

} // namespace seedreel
