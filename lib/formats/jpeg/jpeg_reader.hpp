#pragma once

#include "formats/picture.hpp"
#include "image/orientation.hpp"

namespace seedreel {

/// A recipe is stored in comments that begin with this, in parts if it is long.
inline constexpr std::string_view jpeg_recipe_keyword = "seedreel:recipe\n";

inline bool looks_like_jpeg(std::string_view head) { return head.starts_with("\xff\xd8\xff"); }

inline constexpr std::string_view exif_mark{"Exif\0\0", 6};

/// How to turn a picture upright, by its Exif data, which begins with that mark.
Orientation exif_orientation(std::string_view segment);

/// The picture comes upright, as its Exif orientation says. Throws an InputError at `name`.
Picture decode_jpeg(std::string_view bytes, const std::string& name);

} // namespace seedreel
