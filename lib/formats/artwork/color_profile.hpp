#pragma once

#include "formats/picture.hpp"

namespace seedreel {

/// Converts `picture.image` to sRGB from its colour space, or else from its ICC profile, relative
/// colorimetric. It stays as it is if it is already in sRGB; or, as in a browser, if its profile cannot be
/// used.
void convert_to_srgb(Picture& picture);

/// Whether version 1.1 converted the picture to other pixels than `convert_to_srgb` does. That version
/// ignored colour tags, and let Little CMS approximate every profile.
bool conversion_changed_since_1_1(Picture picture);

} // namespace seedreel
