#pragma once

#include "core/frame.hpp"
#include "output/banded_deflate.hpp"
#include "output/png_notes.hpp"

namespace seedreel {

/// Turns one renderer's frames into PNG files, working only on what changed since the last one it saw.
class PngEncoder {
public:
    /// Without `alpha` the files are RGB, and the frames must be opaque.
    /// `flat_art` suits pictures that are mostly runs of one colour: it is slower, and makes them smaller.
    explicit PngEncoder(bool alpha, bool flat_art = false) : channels_(alpha ? 4 : 3), flat_art_(flat_art) {}

    std::string encode(const Frame& frame, const PngNotes& notes);
    /// For an image that follows no other.
    std::string encode(const Image& image, const PngNotes& notes = {});

private:
    std::string encode(const Image& image, std::span<const Rect> changes, const PngNotes& notes);

    int channels_;
    bool flat_art_;
    Size size_;
    Serial serial_ = 0;
    std::vector<std::uint8_t> packed_;
    BandedDeflate deflate_;
};

} // namespace seedreel
