#pragma once

#include "core/base/math.hpp"

namespace seedreel {

/// Returns the ratio of two powers that differ by some decibels.
inline double power_ratio(double decibels) {
    constexpr double decibels_of_two = 3.010299956639812;
    return power_of_two(decibels / decibels_of_two);
}

/// Returns a ratio of two powers in decibels, from -300 to 300.
inline double decibels_of(double ratio) {
    return bisect(-300, 300, [ratio](double decibels) { return power_ratio(decibels) >= ratio; });
}

} // namespace seedreel
