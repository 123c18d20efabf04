#pragma once

#include "core/file.hpp"
#include "core/image.hpp"
#include "output/png_notes.hpp"

namespace seedreel {

inline constexpr std::string_view png_signature = "\x89PNG\r\n\x1a\n";

struct PngFile {
    Image image;
    /// For a file with 16 bits a channel, the same pixels in full: four values for each.
    std::vector<std::uint16_t> deep;
    PngNotes notes;
};

/// Reads any valid PNG to its end. `head` is what the caller has already taken from `file`.
/// A damaged or oversized file is an InputError at `name`.
PngFile read_png(InputFile& file, std::string head, const std::string& name);
PngFile read_png(const Path& path);

} // namespace seedreel
