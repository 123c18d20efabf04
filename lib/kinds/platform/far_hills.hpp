#pragma once

#include "kinds/platform/parallax.hpp"
#include "kinds/platform/ridges.hpp"
#include "kinds/platform/viewport.hpp"

namespace seedreel::platform {

/// The hills and far trees behind a level.
class FarHills {
public:
    /// The speeds of its ridges, from the front, as fractions of the ground's.
    static constexpr std::array speed_ratios{0.55, 0.32, 0.16};

    explicit FarHills(Random random);

    /// `scale` is a design pixel's size in the frame.
    void add(const Viewport& viewport, const Theme& theme, double scale, const Scroll& scroll,
             Ridges& ridges) const;

private:
    Random random_;
    Perlin noise_;
};

} // namespace seedreel::platform
