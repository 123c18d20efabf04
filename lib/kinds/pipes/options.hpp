#pragma once

#include "base/math.hpp"
#include "draw/solid_shapes.hpp"
#include "params/palette.hpp"
#include "scene/settings.hpp"

#include <array>

namespace seedreel::pipes {

/// x to the right, y up and z towards the front.
using Cell = std::array<int, 3>;

enum class Joints : std::uint8_t { elbow, ball, mixed };
enum class Transition : std::uint8_t { cut, fade, dissolve };
enum class View : std::uint8_t { front, random, orbit };

/// The table `[pipes]`. Lengths are in cells.
struct Options {
    std::optional<Cell> grid;
    int grid_side = 12;
    int grid_depth = 12;
    double speed = 21;
    double straight_weight = 10;
    int max_length = 42;
    int pipes_per_round = 24;
    int concurrent = 6;
    double radius = 0.22;
    Palette colors{"reef"};
    Joints joints = Joints::mixed;
    double fittings = 0.07;
    Material finish = Material::plastic;
    double fog = 0.75;
    Fraction hold = 1;
    Transition transition = Transition::fade;
    Fraction transition_time{4, 5};
    View camera = View::random;
    double zoom = 1.18;
    Fraction orbit_time = 40;

    Keys keys();

    [[nodiscard]] Cell grid_for(const Settings& settings) const;
    /// From a round's last growth to the next round's start.
    [[nodiscard]] Fraction pause() const {
        return hold + (transition == Transition::cut ? 0 : transition_time);
    }
};

inline Vec3 to_vector(Cell cell) {
    return {static_cast<double>(cell[0]), static_cast<double>(cell[1]), static_cast<double>(cell[2])};
}

} // namespace seedreel::pipes
