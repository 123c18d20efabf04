#pragma once

#include "light/block_lighter.hpp"

#include <memory>

namespace seedreel {

/// Lights the frames of one size, and knows which blocks a change of the occluders reaches.
class StudioLighting {
public:
    explicit StudioLighting(Size size);

    /// The list must have a studio. Returns the areas whose light may differ from the last
    /// frame's.
    std::vector<Rect> begin_frame(const DrawList& list);

    /// `block` is one of a ChangeMap's. `samples` is null where there are no solids, and is used up.
    void light(Rect block, SurfaceSamples* samples, ImageSpan<Premultiplied> image);

private:
    Size size_;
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
