#pragma once

#include "core/image/pixel_types.hpp"
#include "io/encoder.hpp"
#include "io/image/stb_writers.hpp"

namespace seedreel {

/// Makes the bytes of PNG files. For a series of pictures, it compresses only the rows that changed.
class PngWriter {
public:
    /// Without `alpha` the files are RGB, and the pictures must be opaque.
    explicit PngWriter(bool alpha, Artwork artwork = Artwork::shaded)
        : channels_(alpha ? 4 : 3), flat_art_(artwork == Artwork::flat) {}

    /// `changes` covers all that differs from the picture of the last call.
    std::string encode(ImageView image, std::span<const Rect> changes, const FrameMetadata& metadata);
    std::string encode(ImageView image, const FrameMetadata& metadata = {});

private:
    int channels_;
    bool flat_art_;
    Size size_;
    std::vector<std::uint8_t> packed_;
    BandedDeflate deflate_;
};

/// A frame of the id pass, as a PNG of 16-bit grey.
std::string id_png(ImageSpan<const Id> ids, const FrameMetadata& metadata);

/// A file of seedreel's, with `recipe` in place of `old`. Nothing if another program has rearranged it.
std::optional<std::string> png_with_recipe(std::string file, const std::string& old,
                                           const std::string& recipe);

/// Each packet is a whole PNG file, and is shown at its frame's position.
std::unique_ptr<Encoder> make_png_encoder(EncoderSetup setup);

} // namespace seedreel
