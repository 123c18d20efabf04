#pragma once

#include "core/image/pixel_types.hpp"
#include "io/encoder.hpp"
#include "io/image/stb_writers.hpp"

namespace seedreel {

/// Encodes images as PNG files in memory. For a series of images, it recompresses only the bands of rows that
/// changed.
class PngWriter {
public:
    /// Makes a writer of RGBA files, or without `alpha` of RGB files, for which the images must be opaque.
    explicit PngWriter(bool alpha, Artwork artwork = Artwork::shaded)
        : channels_(alpha ? 4 : 3), flat_art_(artwork == Artwork::flat) {}

    /// Returns the bytes of a PNG of `image`. `changes` must cover every pixel that differs from the image of
    /// the previous call.
    std::string encode(ImageView image, std::span<const Rect> changes, const FrameMetadata& metadata);
    std::string encode(ImageView image, const FrameMetadata& metadata = {});

private:
    int channels_;
    bool flat_art_;
    Size size_;
    std::vector<std::uint8_t> packed_;
    BandedDeflate deflate_;
};

/// Returns the bytes of a 16-bit grey PNG that holds a frame of the id pass.
std::string id_png(ImageSpan<const Id> ids, const FrameMetadata& metadata);

/// Returns the bytes of a PNG that seedreel wrote, with the stored recipe `old` replaced by `recipe`. Returns
/// nothing if another program has rearranged the file.
std::optional<std::string> png_with_recipe(std::string file, const std::string& old,
                                           const std::string& recipe);

/// Returns an encoder whose packets are whole PNG files. A packet's time is the frame's position.
std::unique_ptr<Encoder> make_png_encoder(EncoderSetup setup);

} // namespace seedreel
