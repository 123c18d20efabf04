#pragma once

// The colour spaces of CSS Color Level 4, by their names in CSS.

#include "base/math.hpp"

#include <string_view>

namespace seedreel::svg {

/// Whether color() takes this name: an RGB space, or XYZ.
bool is_predefined_space(std::string_view space);

/// Convert between coordinates in a predefined space, or in "hsl", "hwb", "lab", "lch", "oklab" or "oklch",
/// and sRGB. The channels of sRGB run from 0 to 1, and lie outside that for a colour outside its gamut.
Vec3 to_srgb(std::string_view space, Vec3 coordinates);
Vec3 from_srgb(std::string_view space, Vec3 srgb);

} // namespace seedreel::svg
