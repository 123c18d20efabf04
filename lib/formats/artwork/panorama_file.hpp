#pragma once

#include "panorama/panorama.hpp"
#include "system/file.hpp"

namespace seedreel {

inline constexpr std::size_t most_panorama_bytes = std::size_t{512} << 20U;

/// From an equirectangular OpenEXR or Radiance HDR file. Throws an InputError, with no place, for one that is
/// damaged or larger than 8K.
Panorama read_panorama(const Path& path);

} // namespace seedreel
