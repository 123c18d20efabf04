#pragma once

#include "kinds/platform/sky.hpp"

namespace seedreel::platform {

/// The hills and far trees behind a level.
class FarHills {
public:
    /// The scrolling speeds of the far ridges, from the front, as fractions of the ground's speed.
    static constexpr std::array speed_ratios{0.55, 0.32, 0.16};

    explicit FarHills(Random random);

    /// Adds the far hills and their trees to `ridges`.
    void add(const Viewport& viewport, const Sky& sky, const Scroll& scroll, Ridges& ridges) const;

private:
    Random random_;
    Perlin noise_;
};

} // namespace seedreel::platform
