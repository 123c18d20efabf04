#pragma once

#include "image/image.hpp"

#include <string>

namespace seedreel {

/// What `xxhsum -H3` prints for the image's RGBA bytes.
std::string pixel_hash(ImageView image);

/// How far the average pixel is from `background`: 0 for an empty picture, and at most 1.
double contrast_with(Color background, ImageView image);

/// A picture with no more contrast than this looks blank.
inline constexpr double all_but_empty = 0.02;

/// Whether over four fifths of its columns have no edge in them. One thin line across it is not empty.
bool is_all_but_empty(Color background, ImageView image);

} // namespace seedreel
