#pragma once

#include "image/image.hpp"
#include "system/file.hpp"

namespace seedreel {

/// How many pixels a Matroska file asks a player to hide at each side of its first video, which FFmpeg 5.1
/// does not tell. All are 0 for any other file.
Rect matroska_crop(const Path& path);

} // namespace seedreel
