#pragma once

#include "draw/geometry/geometry.hpp"

namespace seedreel::platform {

/// The landscape's objects. The sky has none. Ridges count from the front, and include their trees.
enum PartId : std::uint8_t { ground_id = 1, runner_id, plants_id, flag_id, clouds_id, first_ridge_id = 10 };

/// How near each object is, where the ground is at 1. What scrolls at half the speed is twice
/// as far.
inline std::vector<float> inverse_depth_by_id(double cloud_speed_ratio,
                                              std::span<const double> ridge_speed_ratios) {
    std::vector<float> all(first_ridge_id, 1);
    all[0] = 0;
    all[clouds_id] = static_cast<float>(cloud_speed_ratio);
    for (const double ratio : ridge_speed_ratios) {
        all.push_back(static_cast<float>(ratio));
    }
    return all;
}

} // namespace seedreel::platform
