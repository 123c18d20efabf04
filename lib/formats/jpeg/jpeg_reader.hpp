#pragma once

#include "formats/picture.hpp"
#include "image/orientation.hpp"

namespace seedreel {

/// A recipe is stored in comments that begin with this, in parts if it is long.
inline constexpr std::string_view jpeg_recipe_keyword = "seedreel:recipe\n";
/// The revision is in an APP15 segment, because many programs show only the last of several comments.
inline constexpr std::string_view jpeg_revision_keyword = "seedreel:revision\n";

inline bool looks_like_jpeg(std::string_view head) { return head.starts_with("\xff\xd8\xff"); }

/// How to turn a picture upright, by its Exif data. That may begin with the "Exif" mark that it has in a
/// JPEG.
Orientation exif_orientation(std::string_view data);

/// The picture comes upright, as its Exif orientation says. Throws an InputError with no place.
Picture decode_jpeg(std::string_view bytes, int longest_side);

} // namespace seedreel
