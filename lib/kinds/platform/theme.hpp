#pragma once

#include "image/color.hpp"

#include <span>

namespace seedreel::platform {

enum class Tree : std::uint8_t { leafy, pine, cactus };

struct Theme {
    const char* name;
    Color zenith;
    Color horizon;
    Color sun;
    /// As a fraction of the frame's height, from the top.
    double sun_height;
    bool stars;
    Color cloud;
    /// The farthest and the nearest ridge; those between are blends.
    Color far_hill;
    Color near_hill;
    Color grass;
    Color earth;
    Color deep_earth;
    Color leaves;
    Color flower;
    Tree tree;
};

std::span<const Theme> themes();

inline Color lighter(Color color, double t) { return blend(color, rgb(0xffffff), t); }
/// Shade leans to blue, as it does under a sky.
inline Color darker(Color color, double t) { return blend(color, rgb(0x120c2b), t); }

} // namespace seedreel::platform
