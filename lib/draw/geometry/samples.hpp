#pragma once

// The samples of solids, which the rasteriser makes and the lighting reads.
//
// A sample is two 32-bit words. The second holds a depth in Q23, where greater is nearer, and is 0 where
// there is no solid. What the first holds depends on the SampleContent.

#include "core/base/float_math.hpp"
#include "core/image/plate.hpp"

namespace seedreel {

inline constexpr std::size_t block_side = ChangeMap::block;
inline constexpr std::size_t block_pixels = block_side * block_side;
inline constexpr std::size_t most_samples_per_pixel = 4;

enum class SampleContent : std::uint8_t {
    /// The first word is a colour, lit as plastic or as metal by lights that move with the eye.
    plastic,
    metal,
    /// The first word is the solid's colour, which encodes its id.
    id,
    /// The first word holds the normal's x and y in the ViewBasis, in Q14 and each plus 2^15.
    normal,
    /// The sample is a surface for studio lighting. From the lowest bit up, the first word has the normal's x
    /// and y in the ViewBasis, 10 bits each, and then the low 12 bits of a colour with 7 bits a channel. The
    /// second has the colour's other 9 bits below the depth.
    surface,
};

/// Returns whether samples with this content keep their normal for a later stage to read.
constexpr bool stores_normal(SampleContent content) {
    return content == SampleContent::normal || content == SampleContent::surface;
}

/// The number of bits below the depth in the second word of a SampleContent::surface.
inline constexpr unsigned stored_depth_shift = 9;

/// One sample of each pixel of a block, with the pixels in row order.
struct SamplePlane {
    AlignedArray<std::uint32_t, block_pixels> first;
    AlignedArray<std::uint32_t, block_pixels> second;
};

/// The four samples of each pixel of a block. Without antialiasing or a studio, only the first is used.
using BlockSamples = std::array<SamplePlane, most_samples_per_pixel>;

/// Copies a block's values, which are in row order and have the bits of pixels, to an image. At the image's
/// right and bottom edges, `block` may be smaller than a whole block.
template <class Pixel, class Value> void copy_block(const Value* values, Rect block, ImageSpan<Pixel> image) {
    static_assert(sizeof(Value) == sizeof(Pixel));
    for (int y = block.top; y < block.bottom; ++y, values += block_side) {
        void* row = image.at(block.left, y);
        // A copy of a constant size needs no call.
        block.width() == ChangeMap::block
            ? std::memcpy(row, values, sizeof(Pixel) * block_side)
            : std::memcpy(row, values, sizeof(Pixel) * static_cast<std::size_t>(block.width()));
    }
}

} // namespace seedreel
