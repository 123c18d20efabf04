#pragma once

#include "core/image/pixel_types.hpp"
#include "draw/light/lit_scene.hpp"

namespace seedreel {

/// A colour for each pixel of a block, in levels from 0 to 255, with premultiplied alpha.
struct BlockLevels {
    Float3Array<block_pixels> color;
    AlignedArray<float, block_pixels> alpha;
};

/// Lights one block of a frame at a time. A block's pixels depend on its samples and on the capsules that
/// reach its bounds, and on nothing else.
class BlockLighter {
public:
    /// The solids in a block are lit in up to this many clusters of like distance, so that each meets few
    /// capsules.
    static constexpr std::size_t most_clusters = 4;

    /// Around what was lit: the backdrop and each cluster.
    struct Footprint {
        std::size_t count = 0;
        std::array<PointBounds, most_clusters + 1> bounds;
    };

    /// `samples` is null where there are no solids, and is used up. `Pixel` is Light if the scene keeps
    /// highlights, and else Premultiplied.
    template <class Pixel>
    Footprint light(const LitScene& scene, const OccluderIndex& index, Rect block, SurfaceSamples* samples,
                    ImageSpan<Pixel> image);

private:
    /// A pixel may see two surfaces, which are peeled off from the front. These are the ones at about one
    /// distance, each as its peel times `block_pixels` plus its pixel.
    struct Cluster {
        float distance = 0;
        std::size_t count = 0;
        std::array<std::uint16_t, most_points> members{};
    };

    void find_shadowing(const LitScene& scene, const OccluderIndex& index, const PointBounds& bounds);
    /// Fills `points_` with a cluster's surfaces, and says what they are made of.
    Materials gather_points(const LitScene& scene, Rect block, const Cluster& cluster);
    PointBounds light_backdrop(const LitScene& scene, const OccluderIndex& index, Rect block, int spacing);
    std::span<const Cluster> find_clusters(std::size_t depth_layers);
    PointBounds light_cluster(const LitScene& scene, const OccluderIndex& index, Rect block,
                              const Cluster& cluster, bool shares_sky);
    void block_sky_by_quads(const Cluster& cluster);

    std::array<VisibleSurfaces, 2> depth_layers_{};
    std::array<Cluster, most_clusters> clusters_;
    /// These stay 0 for muted levels.
    NormalRanges normal_ranges_{};
    LitPoints points_;
    /// Each point's, where they differ.
    std::array<Material, most_points> materials_{};
    OccluderIndex::Found found_;
    PointTriples shaded_{};
    /// For `block_sky_by_quads`.
    SurfacePoints quads_;
    Blockage quad_sky_;
    /// What lies behind the solids, and each peel of them.
    BlockLevels behind_{};
    std::array<Float3Array<block_pixels>, 2> solids_{};
};

} // namespace seedreel
