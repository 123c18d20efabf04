#pragma once

#include "check/verify/picture/thumbnail.hpp"

namespace seedreel {

/// How one tile of a thumbnail differs from that of another, in levels from 0 to 255.
struct TileDifference {
    bool is_known = false;
    /// The root mean square of the differences in luma and in chroma.
    float luma = 0;
    float chroma = 0;
};

/// How much one tile of a thumbnail varies, in levels from 0 to 255.
struct TileDetail {
    /// The root mean square of the steps between neighbouring pixels, in luma and in chroma.
    float luma = 0;
    float chroma = 0;
    /// The least of its cells' grains. An edge raises that of only some cells, but noise raises them all.
    float least_grain = 0;
    float greatest_grain = 0;
};

ImageOf<TileDifference> differences_between(const Thumbnail& a, const Thumbnail& b);
ImageOf<TileDetail> detail_of(const Thumbnail& thumbnail);

/// Groups the tiles whose mark is not 0 into sets that touch, and returns those sets. Tiles that are one tile
/// apart count as touching.
std::vector<std::vector<Rect>> connected_tiles(ImageOf<std::uint8_t> marks);

} // namespace seedreel
