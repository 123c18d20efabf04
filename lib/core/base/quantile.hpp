#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace seedreel {

/// Returns the value that a share of the values lie below, or 0 if there are none. `share` must be below 1,
/// and 0.5 gives the median.
template <class Number> Number quantile(std::vector<Number> values, double share) {
    const auto place =
        values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size()));
    std::ranges::nth_element(values, place);
    return values.empty() ? Number() : *place;
}

} // namespace seedreel
