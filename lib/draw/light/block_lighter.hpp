#pragma once

#include "core/image/pixel_types.hpp"
#include "draw/light/lit_scene.hpp"

namespace seedreel {

/// A colour for each pixel of a block, in levels from 0 to 255, with premultiplied alpha.
struct BlockLevels {
    Float3Array<block_pixels> color;
    AlignedArray<float, block_pixels> alpha;
};

/// Lights a frame one block at a time. A block's pixels depend only on its samples and on the capsules that
/// reach its bounds.
class BlockLighter {
public:
    /// The most clusters into which a block's solid surfaces are grouped by distance. Each cluster is lit
    /// separately, so that few capsules reach its bounds.
    static constexpr std::size_t most_clusters = 4;

    /// The bounding spheres of the points that were lit in a block: one for each cluster, and one for the
    /// backdrop. A capsule that reaches none of them cannot affect the block.
    struct Footprint {
        std::size_t count = 0;
        std::array<PointBounds, most_clusters + 1> bounds;
        /// Whether the last of the bounds is the backdrop's.
        bool has_backdrop = false;
    };

    /// Lights one block into `image`, and returns the bounds of what was lit. `samples` is null if the block
    /// has no solids, and is otherwise overwritten. `Pixel` is LinearRgba if the scene keeps highlights, and
    /// Premultiplied otherwise.
    template <class Pixel>
    Footprint light(const LitScene& scene, const OccluderIndex& index, Rect block, BlockSamples* samples,
                    ImageSpan<Pixel> image);

    /// Lights a block again, after the capsules in `changes` have come or gone. The scene and the samples
    /// must be those that gave `footprint`. Only the pixels that those capsules affect are lit.
    template <class Pixel>
    void relight(const LitScene& scene, const OccluderIndex& index, const OccluderIndex& changes, Rect block,
                 const Footprint& footprint, BlockSamples& samples, ImageSpan<Pixel> image);

private:
    /// A set of a block's quads, with one bit for each. A quad is 2x2 pixels.
    using Quads = std::uint64_t;

    /// The visible surface points of a block that lie at about the same distance. A pixel may see two
    /// surfaces, one in each depth layer, so a member is stored as `depth layer * block_pixels + pixel`.
    struct Cluster {
        float distance = 0;
        std::size_t count = 0;
        std::array<std::uint16_t, most_points> members{};
    };

    void find_shadowing(const LitScene& scene, const OccluderIndex& index, const PointBounds& bounds);
    /// Fills `points_` with a cluster's surface points, and returns the set of their materials.
    Materials gather_points(const LitScene& scene, Rect block, const Cluster& cluster);
    PointBounds light_backdrop(const LitScene& scene, const OccluderIndex& index, Rect block, int spacing);
    /// Finds the surfaces that a block's samples see, and groups them by distance.
    std::span<Cluster> find_surfaces(const LitScene& scene, BlockSamples& samples);
    std::span<Cluster> find_clusters(std::size_t depth_layers);
    /// Returns the quads in which a capsule of `changes` shadows a cluster's point, hides sky from it, or is
    /// reflected in it.
    Quads find_affected(const LitScene& scene, const OccluderIndex& changes, Rect block,
                        const Cluster& cluster, const PointBounds& bounds);
    /// Composites the lit solids over the background and the backdrop, into `behind_`. Returns the bounds of
    /// the backdrop's points, if any of it shows.
    std::optional<PointBounds> composite(const LitScene& scene, const OccluderIndex& index, Rect block,
                                         bool has_solids, int spacing);
    PointBounds light_cluster(const LitScene& scene, const OccluderIndex& index, Rect block,
                              const Cluster& cluster, bool shares_sky);
    void block_sky_by_quads(const Cluster& cluster);

    std::array<VisibleSurfaces, 2> depth_layers_{};
    std::array<Cluster, most_clusters> clusters_;
    /// The variation of the normal within each pixel. It is not measured for Levels::muted, and then stays 0.
    NormalRanges normal_ranges_{};
    LitPoints points_;
    /// The material of each point in `points_`. It is filled only if the scene has mixed materials.
    std::array<Material, most_points> materials_{};
    OccluderIndex::Found found_;
    PointTriples shaded_{};
    /// Scratch space for `block_sky_by_quads`: the points that 2x2 pixels share, and their ambient occlusion.
    SurfacePoints quads_;
    Blockage quad_sky_;
    /// The colours of the background and backdrop. The solids are then composited onto them in place.
    BlockLevels behind_{};
    /// The shaded colours of the solids in each depth layer.
    std::array<Float3Array<block_pixels>, 2> solids_{};
};

} // namespace seedreel
