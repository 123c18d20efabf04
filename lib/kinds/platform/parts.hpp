#pragma once

#include "draw/draw_list.hpp"

namespace seedreel::platform {

/// The ids of the id pass. The sky has none. Ridges count from the front, and include their trees.
enum PartId : std::uint8_t { ground_id = 1, runner_id, plants_id, flag_id, clouds_id, first_ridge_id = 10 };

/// Says how far each part is, as a multiple of the ground's distance. What scrolls at half the speed is twice
/// as far.
inline void set_distances(double cloud_speed_ratio, std::span<const double> ridge_speed_ratios,
                          DrawList& list) {
    list.nearness_by_id.assign(first_ridge_id, 1);
    list.nearness_by_id[0] = 0;
    list.nearness_by_id[clouds_id] = static_cast<float>(cloud_speed_ratio);
    for (const double ratio : ridge_speed_ratios) {
        list.nearness_by_id.push_back(static_cast<float>(ratio));
    }
}

} // namespace seedreel::platform
