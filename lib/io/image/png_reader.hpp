#pragma once

#include "core/image/image.hpp"
#include "core/system/file.hpp"
#include "io/encoder.hpp"
#include "io/image/picture.hpp"

namespace seedreel {

/// The keywords of the text chunks that hold a FrameMetadata.
inline constexpr const char* png_recipe_keyword = "seedreel:recipe";
inline constexpr const char* png_state_keyword = "seedreel:state";
inline constexpr const char* png_pass_keyword = "seedreel:pass";
inline constexpr const char* png_revision_keyword = "seedreel:revision";

inline constexpr std::string_view png_signature = "\x89PNG\r\n\x1a\n";

/// Whether a file that begins with the bytes `head` is a PNG. A PNG whose line ends Git converted, and a Git
/// LFS pointer, count too.
inline bool looks_like_png(std::string_view head) {
    return head.starts_with("\x89PNG") || head.starts_with("version https://git-lfs");
}

/// Reads any valid PNG to its end. `head` holds the bytes that the caller has already read from `file`, and
/// `file` is null if those are the whole PNG. A damaged or oversized file is an InputError that does not name
/// the file.
Picture read_png(InputFile* file, std::string head, int longest_side);
/// Reads a file that must be a PNG within a frame's size limits. Errors name the path.
Picture read_png(const Path& path);

} // namespace seedreel
