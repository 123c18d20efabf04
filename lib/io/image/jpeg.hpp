#pragma once

#include "core/image/image.hpp"
#include "io/encoder.hpp"
#include "io/image/picture.hpp"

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

/// Each packet is a whole JPEG file, and is shown at its frame's position.
std::unique_ptr<Encoder> make_jpeg_encoder(EncoderSetup setup);

/// One of those files, with `recipe` in place of `old`. Nothing if another program has rearranged it.
std::optional<std::string> jpeg_with_recipe(std::string file, const std::string& old,
                                            const std::string& recipe);

} // namespace seedreel
