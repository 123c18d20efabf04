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
    /// `trait` is an index into `all_traits`.
    [[nodiscard]] bool changes(std::size_t trait) const;
};

Field events_field(std::vector<Event>& events);

} // namespace seedreel::worms
