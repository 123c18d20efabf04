#pragma once

#include "draw/light/block_lighter.hpp"

#include <memory>

namespace seedreel {

/// Lights the frames of one size, and knows which blocks a change of the occluders reaches.
class StudioLighting {
public:
    /// With `keeps_highlights` its pixels are Light, and else Premultiplied.
    StudioLighting(Size size, bool keeps_highlights);

    /// The list must have a studio. Returns the areas whose light may differ from the last
    /// frame's.
    std::vector<Rect> begin_frame(const DrawList& list);

    /// `block` is one of a ChangeMap's. `samples` is null where there are no solids, and is used up.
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
    /// For each block, as it was last lit.
    std::vector<BlockLighter::Footprint> footprints_;
    std::unique_ptr<BlockLighter> lighter_ = std::make_unique<BlockLighter>();
    std::optional<LitScene> scene_;
    OccluderIndex index_;
    Camera camera_;
    std::uint64_t generation_ = 0;
};

} // namespace seedreel
