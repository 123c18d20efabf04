#pragma once

#include "draw/light/block_lighter.hpp"

#include <memory>

namespace seedreel {

/// Applies studio lighting to frames of one size, and tracks which blocks must be lit again when occluders
/// change.
class StudioLighting {
public:
    /// Prepares to light frames of `size`. Their pixels are LinearRgba with `keeps_highlights`, and
    /// Premultiplied without it.
    StudioLighting(Size size, bool keeps_highlights);

    /// Starts a frame, and returns the areas whose lighting may differ from the previous frame's. `list` must
    /// have a studio.
    std::vector<Rect> begin_frame(const DrawList& list);

    /// Lights one block into `image`. `block` must be a block of a ChangeMap. `samples` is null if the block
    /// has no solids, and is otherwise overwritten.
    template <class Pixel> void light(Rect block, SurfaceSamples* samples, ImageSpan<Pixel> image) {
        const int columns = (size_.width + ChangeMap::block - 1) / ChangeMap::block;
        const int index = block.top / ChangeMap::block * columns + block.left / ChangeMap::block;
        footprints_[static_cast<std::size_t>(index)] =
            lighter_->light(*scene_, index_, block, samples, image);
    }

private:
    Size size_;
    bool keeps_highlights_;
    std::vector<Rect> blocks_;
    /// The bounds of each block's points, from the last time that the block was lit.
    std::vector<BlockLighter::Footprint> footprints_;
    std::unique_ptr<BlockLighter> lighter_ = std::make_unique<BlockLighter>();
    std::optional<LitScene> scene_;
    OccluderIndex index_;
    Camera camera_;
    std::uint64_t generation_ = 0;
};

} // namespace seedreel
