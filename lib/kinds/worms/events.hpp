#pragma once

#include "core/params/keys.hpp"

#include <array>

namespace seedreel::worms {

inline constexpr int ticks_per_second = 60;

/// The keys that move the worms and can change over time. Lengths are in world units, where the view's short
/// side spans 2.
struct Traits {
    /// `count` and `segments` are whole numbers, except while an event is changing them gradually.
    double count = 32;
    double segments = 56;
    double speed = 3.0 / 2048;
    double lateral_speed = 2.0 / 8192;
    double thickness = 4.0 / 256;
    double twistiness = 4.0 / 128;
    double segment_length = 1.0 / 64;
    /// Only keyframes can change `scale`, `variety` and `roam`. Events cannot.
    double scale = 1;
    double variety = 0;
    double roam = 0;

    /// Returns the keys of the traits that events can change.
    Keys keys();
};

/// The keyboard keys that raise and lower a trait, the change for one press, and the highest value that
/// presses reach.
struct Press {
    char up = 0;
    char down = 0;
    double step = 0;
    double most = 0;
};

struct Trait {
    const char* name;
    double Traits::* member;
    bool whole;
    double low;
    double high;
    Press press;
    const char* help;
};

// clang-format off
inline constexpr std::array<Trait, 7> all_traits{{
    {"count", &Traits::count, true, 1, 10000, {'q', 'a', 1, 1024}, "How many worms there are"},
    {"segments", &Traits::segments, true, 1, 2048, {'w', 's', 1, 256}, "Segments in a body"},
    {"speed", &Traits::speed, false, 0, 0.5, {'e', 'd', 1.0 / 2048, 0.5}, "How far a head moves in a tick"},
    {"lateral_speed", &Traits::lateral_speed, false, 0, 0.5, {'r', 'f', 1.0 / 8192, 64.0 / 8192},
     "How fast the bends change shape, if flow is 0"},
    {"thickness", &Traits::thickness, false, 0.0001, 0.5, {'t', 'g', 1.0 / 256, 16.0 / 256},
     "Half the width at the middle of a body"},
    {"twistiness", &Traits::twistiness, false, 0, 1, {'y', 'h', 1.0 / 128, 16.0 / 128},
     "The step through the noise from one segment to the next"},
    {"segment_length", &Traits::segment_length, false, 0.0001, 0.5, {}, "The length of a segment"},
}};
// clang-format on

/// A timed change of the worms' traits, which stands in for pressing keys on a keyboard. `set` is applied
/// before `presses`.
struct Event {
    Fraction at;
    /// How long the change takes, in seconds. With 0, it happens at once.
    Fraction over;
    std::string presses;
    std::array<std::optional<double>, all_traits.size()> set;

    Keys keys();
    /// Returns whether this event changes a trait. `trait` is an index into `all_traits`.
    [[nodiscard]] bool changes(std::size_t trait) const;
};

Field events_field(std::vector<Event>& events);

} // namespace seedreel::worms
