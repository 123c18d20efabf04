#pragma once

#include "core/image/image.hpp"
#include "io/encoder.hpp"
#include "io/image/picture.hpp"

namespace seedreel {

/// The prefix of each JPEG comment that holds the recipe. A long recipe is split over several comments.
inline constexpr std::string_view jpeg_recipe_keyword = "seedreel:recipe\n";
/// The prefix of the APP15 segment that holds the revision. That is not a comment, because many programs show
/// only the last of several comments.
inline constexpr std::string_view jpeg_revision_keyword = "seedreel:revision\n";

inline bool looks_like_jpeg(std::string_view head) { return head.starts_with("\xff\xd8\xff"); }

/// Returns the rotation or mirroring that makes an image upright, from its Exif data. The data may begin with
/// the "Exif" mark that it has in a JPEG.
Orientation exif_orientation(std::string_view data);

/// Decodes a JPEG, and applies its Exif orientation. Throws an InputError that does not name the file.
Picture decode_jpeg(std::string_view bytes, int longest_side);

/// Returns an encoder whose packets are whole JPEG files. A packet's time is the frame's position.
std::unique_ptr<Encoder> make_jpeg_encoder(EncoderSetup setup);

/// Returns the bytes of a JPEG that seedreel wrote, with the stored recipe `old` replaced by `recipe`.
/// Returns nothing if another program has rearranged the file.
std::optional<std::string> jpeg_with_recipe(std::string file, const std::string& old,
                                            const std::string& recipe);

} // namespace seedreel
