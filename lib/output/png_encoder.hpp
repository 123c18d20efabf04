#pragma once

#include "core/frame.hpp"
#include "output/banded_deflate.hpp"
#include "output/png_notes.hpp"

namespace seedreel {

/// Turns one renderer's frames into PNG files, working only on what changed since the last one it saw.
class PngEncoder {
public:
    /// Without `alpha` the files are RGB, and the frames must be opaque.
    explicit PngEncoder(bool alpha) : channels_(alpha ? 4 : 3) {}

    std::string encode(const Frame& frame, const PngNotes& notes);
    /// For an image that follows no other.
    std::string encode(const Image& image, const PngNotes& notes = {});

private:
    std::string encode(const Image& image, std::span<const Rect> changes, const PngNotes& notes);

    int channels_;
    Size size_;
    Serial serial_ = 0;
    std::vector<std::uint8_t> packed_;
    BandedDeflate deflate_;
};

} // namespace seedreel
