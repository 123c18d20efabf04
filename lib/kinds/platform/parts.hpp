#pragma once

#include "draw/geometry/geometry.hpp"

namespace seedreel::platform {

/// The object ids of the landscape's parts. The sky has no id. Ridges are numbered from the front, and a
/// ridge's trees share its id.
enum PartId : std::uint8_t { ground_id = 1, runner_id, plants_id, flag_id, clouds_id, first_ridge_id = 10 };

/// Returns the inverse depth of each object, indexed by its id. The ground is at 1, and scenery that scrolls
/// at half its speed is twice as far away.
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
