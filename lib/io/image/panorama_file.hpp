#pragma once

#include "core/system/file.hpp"
#include "draw/panorama/panorama.hpp"

namespace seedreel {

inline constexpr std::size_t most_panorama_bytes = std::size_t{512} << 20U;

/// Reads an equirectangular OpenEXR or Radiance HDR file, and converts it to linear sRGB by the primaries and
/// exposure that it declares. Throws an InputError, which does not name the file, if it is damaged or larger
/// than 8K.
Panorama read_panorama(const Path& path);

/// Whether version 1.1 read different pixel values from this panorama, which `read_panorama` must have
/// accepted. Only the file's header is examined.
bool panorama_changed_since_1_1(std::string_view bytes);

} // namespace seedreel
