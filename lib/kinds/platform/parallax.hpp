#pragma once

#include "base/math.hpp"
#include "base/random.hpp"

namespace seedreel::platform {

/// A layer that scrolls at a fraction of the ground's speed. Lengths are in design pixels.
struct Parallax {
    /// `scrolled` and `ground_period` are the ground's. In a loop a layer repeats after the length that
    /// it travels, so a distant one that would repeat several times across the frame stands still instead.
    Parallax(double scrolled, double ground_period, double fraction) {
        constexpr double shortest_period = 720;
        if (ground_period == 0 || fraction >= 1 || ground_period * fraction >= shortest_period) {
            offset = scrolled * fraction;
            period = ground_period * fraction;
        }
    }

    /// Calls `place(x, random)` for things about `spacing` apart, with x from `left` to `right` on the
    /// screen. Each keeps its stream as it scrolls by.
    template <class Place>
    void scatter(double left, double right, double spacing, Random random, Place place) const {
        const std::int64_t slots =
            period > 0 ? std::max<std::int64_t>(floor_to_long(period / spacing + 0.5), 1) : 0;
        spacing = slots > 0 ? period / static_cast<double>(slots) : spacing;
        for (std::int64_t slot = floor_to_long((offset + left) / spacing) - 1;
             static_cast<double>(slot) * spacing < offset + right; ++slot) {
            Random own = random.fork(slots > 0 ? (slot % slots + slots) % slots : slot);
            const double x = (static_cast<double>(slot) + own.between(0, 0.8)) * spacing - offset;
            place(x, own);
        }
    }

    double offset = 0;
    double period = 0;
};

} // namespace seedreel::platform
