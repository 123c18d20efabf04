#pragma once

#include "formats/picture.hpp"

namespace seedreel {

/// Converts `picture.image` from its ICC profile, relative colorimetric. It stays as it is if the profile is
/// sRGB's; or, as in a browser, if there is none that can be used.
void convert_to_srgb(Picture& picture);

} // namespace seedreel
