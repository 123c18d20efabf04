#pragma once

#include "kinds/worms/events.hpp"
#include "scene/animation.hpp"

namespace seedreel::worms {

/// The traits at any time, as events and keyframes change them. No trait has both.
class Timeline {
public:
    Timeline(const Traits& first, std::vector<Event> events, const Animation& animation);

    /// An event takes effect at the first tick that is not before it.
    [[nodiscard]] Traits at(double tick) const { return at(tick, tick / ticks_per_second); }
    /// The same moment in both units, each as exact as it can be.
    [[nodiscard]] Traits at(double tick, double seconds) const;
    /// The most that each trait ever is.
    [[nodiscard]] const Traits& peak() const { return peak_; }

private:
    /// It lasts until the trait's next ramp begins.
    struct Ramp {
        double tick;
        double ticks;
        double from;
        double to;
    };

    [[nodiscard]] double value(std::size_t trait, double tick) const;

    std::array<std::vector<Ramp>, all_traits.size()> ramps_;
    std::vector<std::pair<double Traits::*, std::shared_ptr<const Track>>> tracks_;
    Traits first_;
    Traits peak_;
};

} // namespace seedreel::worms
