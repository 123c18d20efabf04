#pragma once

#include "draw/gl/device.hpp"
#include "draw/gl/raster/sample_shader.hpp"

namespace seedreel::gl {

/// Draws the frames of a draw list that has solids, one block at a time, and redraws only what changed.
///
/// Mesa finds the face that each sample sees, and the CPU shades that sample. The samples of static shapes
/// are kept, but only for the blocks that show any. Dynamic shapes are shaded over a copy of them.
class SolidCanvas {
public:
    /// A callback that takes the finished samples of a block, and may overwrite them. `samples` is null if
    /// the block shows no solid. Without `has_changed`, they are the same as in the block's last call.
    using Resolve = std::function<void(Rect block, BlockSamples* samples, bool has_changed)>;

    /// Prepares to draw `list`, which must have had its first update and must outlive this object.
    SolidCanvas(Device& device, const DrawList& list);

    /// Returns the number of samples in a pixel, which is 1 or 4.
    [[nodiscard]] std::size_t sample_count() const {
        return static_cast<std::size_t>(sampling_.samples_per_pixel());
    }

    /// Draws the list's current frame, and must be called after every update of the list. It calls `resolve`
    /// for the blocks that may have changed, and for those that `wanted` touches.
    void draw(std::span<const Rect> wanted, const Resolve& resolve);

private:
    /// The samples of one block that are kept. There are no planes if the block shows nothing.
    using Planes = std::vector<SamplePlane>;

    struct Block {
        Planes static_samples;
        /// The static samples with some of the dynamic shapes over them. They are kept only within a frame
        /// whose dynamic shapes are too many to draw at once.
        Planes unfinished_samples;
        /// Whether dynamic shapes showed in the block when it was last resolved.
        bool had_dynamic_shapes = false;
        bool has_changed = true;
        bool is_wanted = false;
        bool is_resolved = false;
    };

    /// A callback that gets the samples of a block in `samples_`, after `polygons_` has changed them.
    /// `is_last` says that no more of `polygons_` will be drawn in that block.
    using Shaded = std::function<void(Rect area, Block& block, bool is_last)>;

    Block& block_at(Rect area);
    /// Calls `visit` with each block that `area` touches.
    template <class Visit> void for_each_block(Rect area, const Visit& visit);

    void update_static();
    /// Empties the blocks that the shapes in `list_.retired` touched, and returns the indices of the other
    /// static shapes that touch those blocks.
    std::vector<std::size_t> forget_retired();
    /// Adds the static shapes at these indices to the static samples, and notes their bounds.
    void draw_static(std::span<const std::size_t> indices);
    /// Draws shapes over the static samples of a region of the frame, and resolves its blocks.
    void draw_region(Rect region, std::span<ShapeCursor> cursors, const Resolve& resolve);
    void draw_polygons(const Shaded& use);

    /// Copies the block's samples to `samples_`. Returns false and copies nothing if it shows no solid.
    bool load(const Block& block);
    /// Sets `samples_` to show only the background.
    void clear_samples();
    void keep_samples(Planes& planes) const;

    const DrawList& list_;
    Sampling sampling_;
    VisibilityBuffer visibility_;
    Polygons polygons_;
    ImageOf<Block> blocks_;
    /// The samples of the block that is being worked on.
    BlockSamples samples_{};
    /// The generation of the list that the static samples show.
    std::uint64_t generation_ = 0;
    /// The pixels that each static shape may cover. There is one entry for each shape that has been drawn.
    std::vector<Rect> static_bounds_;
};

} // namespace seedreel::gl
