#pragma once

#include "kinds/worms/traits.hpp"

namespace seedreel::worms {

/// Stands in for the keyboard. `set` is applied before `presses`.
struct Event {
    Fraction at;
    /// 0 is at once.
    Fraction over;
    std::string presses;
    std::array<std::optional<double>, all_traits.size()> set;

    Keys keys();
};

Field events_field(std::vector<Event>& events);

/// The traits at any time.
class Timeline {
public:
    Timeline(const Traits& first, std::vector<Event> events);

    /// An event takes effect at the first tick that is not before it.
    [[nodiscard]] Traits at(double tick) const;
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
    Traits peak_;
};

} // namespace seedreel::worms
