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
    /// have a studio. With `is_all_new`, the camera or the look has changed, and the area is the whole frame.
    std::vector<Rect> begin_frame(const DrawList& list, bool is_all_new);

    /// Lights one block into `image`. `block` must be a block of a ChangeMap. `samples` is null if the block
    /// has no solids, and is otherwise overwritten. `has_changed` says whether the samples differ from those
    /// that the block was last lit with.
    template <class Pixel>
    void light(Rect block, BlockSamples* samples, bool has_changed, ImageSpan<Pixel> image) {
        const int columns = ChangeMap::blocks_covering(Rect::of(size_)).width();
        const int index = block.top / ChangeMap::block * columns + block.left / ChangeMap::block;
        BlockLighter::Footprint& footprint = footprints_[static_cast<std::size_t>(index)];
        if (changes_ && samples != nullptr && !has_changed) {
            lighter_->relight(*scene_, index_, *changes_, block, footprint, *samples, image);
        } else {
            footprint = lighter_->light(*scene_, index_, block, samples, image);
        }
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
    /// The capsules that have come or gone since the last frame. There is no value if anything else changed.
    std::optional<OccluderIndex> changes_;
};

} // namespace seedreel
