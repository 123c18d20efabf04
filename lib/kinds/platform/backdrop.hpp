#pragma once

#include "kinds/platform/parallax.hpp"
#include "kinds/platform/ridges.hpp"
#include "kinds/platform/viewport.hpp"

namespace seedreel::platform {

/// The hills and far trees behind a level.
class Backdrop {
public:
    explicit Backdrop(Random random);

    /// `scrolled` and `period` are the ground's, in design pixels. `scale` is a design pixel's size in the
    /// frame.
    void add(const Viewport& viewport, const Theme& theme, double scale, double scrolled, double period,
             Ridges& ridges) const;

private:
    Random random_;
    Perlin noise_;
};

} // namespace seedreel::platform
