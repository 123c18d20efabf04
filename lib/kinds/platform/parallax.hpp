#pragma once

#include "core/base/math.hpp"
#include "core/base/random.hpp"

namespace seedreel::platform {

/// The ground's motion, in design pixels.
struct Scroll {
    double distance = 0;
    /// The distance that the ground scrolls in one loop, or 0 if the land never repeats.
    double period = 0;
    /// The value of the scene's key `travel`: whether distant scenery must keep moving even in a short loop.
    bool keeps_all_moving = false;
};

/// The motion of scenery that scrolls at a fraction of the ground's speed. Lengths are in design pixels.
///
/// In a loop, scenery repeats after the distance that it travels, so distant scenery would repeat several
/// times across the frame. Such scenery stands still instead. If `travel` requires it to move, it is hurried:
/// it scrolls faster than its depth implies, and a stationary wave is added so that its repeats differ.
struct Parallax {
    static constexpr double shortest_period = 720;

    static bool is_too_short(double ground_period, double fraction) {
        return ground_period > 0 && fraction < 1 && ground_period * fraction < shortest_period;
    }

    Parallax(const Scroll& ground, double fraction) {
        if (is_too_short(ground.period, fraction)) {
            is_hurried = ground.keeps_all_moving;
            // What is farther stays slower than what is nearer, and all slower than the ground.
            fraction = is_hurried ? (fraction + std::min(shortest_period / ground.period, 1.0)) / 2 : 0;
        }
        offset = ground.distance * fraction;
        period = ground.period * fraction;
    }

    /// Returns the height of scenery from the noise value `moving`, which scrolls. For hurried scenery, it
    /// mixes in `standing()`, which does not scroll. Both values are centred on 0.
    template <class Standing> [[nodiscard]] double on_swell(double moving, Standing standing) const {
        return is_hurried ? 0.8 * moving + 0.7 * standing() : moving;
    }

    /// Calls `place(x, random, number)` for objects that are about `spacing` apart, with x from `left` to
    /// `right` on the screen. Each object keeps the same random stream and number as it scrolls by.
    template <class Place>
    void scatter(double left, double right, double spacing, Random random, Place place) const {
        const std::int64_t slots =
            period > 0 ? std::max<std::int64_t>(floor_to_long(period / spacing + 0.5), 1) : 0;
        spacing = slots > 0 ? period / static_cast<double>(slots) : spacing;
        for (std::int64_t slot = floor_to_long((offset + left) / spacing) - 1;
             static_cast<double>(slot) * spacing < offset + right; ++slot) {
            const std::int64_t number = slots > 0 ? (slot % slots + slots) % slots : slot;
            Random slot_random = random.fork(number);
            const double x = (static_cast<double>(slot) + slot_random.between(0, 0.8)) * spacing - offset;
            place(x, slot_random, number);
        }
    }

    double offset = 0;
    double period = 0;
    bool is_hurried = false;
};

} // namespace seedreel::platform
