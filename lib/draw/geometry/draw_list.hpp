#pragma once

#include "core/image/pixel_types.hpp"
#include "draw/geometry/geometry.hpp"

namespace seedreel {

/// The drawing options that stay the same for all frames of a DrawList.
struct DrawStyle {
    Size size;
    Pass pass = Pass::color;
    bool antialias = false;
    /// Whether shapes are drawn on a transparent background, to be composited over layers. Shadows and fog
    /// then go into alpha. Every pass except the colour pass is a matte.
    bool is_matte = false;
    /// Whether the solids' depths are read back as well as their colours.
    bool keeps_depth = false;
    /// Whether a block that is drawn again is compared with the last frame's, and counts as dirty only if it
    /// differs. The comparison pays when a costly stage follows.
    bool compares_blocks = false;
    /// Whether drawing may cache static shapes, cull hidden shapes, and fill rectangles by copying. A test
    /// turns this off to check that none of these shortcuts changes a pixel.
    bool takes_shortcuts = true;
};

/// Geometry in the form that the rasteriser and the lighting need. Solids become meshes, and in the id pass
/// each shape's colour is replaced by its id.
///
/// The list is kept from frame to frame. Static shapes stay until they expire or are cleared, so they are
/// seldom drawn twice. Dynamic shapes are replaced in every frame.
class DrawList {
public:
    explicit DrawList(const DrawStyle& draw_style) : style(draw_style) {}

    /// Updates the list to show the geometry of a new frame. `scene_background` must be either fully opaque
    /// or fully transparent.
    void update(Geometry geometry, Color scene_background);
    /// Discards the static shapes, so that the next update rebuilds them all. Call this when the look of the
    /// static objects has changed.
    void clear_static();

    /// Returns the colour that the shapes are drawn on, which is transparent for a matte.
    [[nodiscard]] Color background() const { return style.is_matte ? transparent : surroundings; }
    /// Returns the fog's colour, which is the background with the fog's strength as its alpha.
    [[nodiscard]] Color fog() const { return with_opacity(background(), space->shading.fog); }

    DrawStyle style;
    /// The scene's background colour. Unlike `background()`, it keeps its value in a matte.
    Color surroundings;
    std::optional<Space> space;
    Shapes static_shapes;
    Shapes dynamic_shapes;
    /// A counter that rises each time the static shapes are cleared.
    std::uint64_t generation = 1;
    /// The static shapes that the last update removed because they had expired. Each entry is the index that
    /// the shape had in `static_shapes` before that update, and the entries are in rising order.
    std::vector<std::size_t> retired;
    /// The capsules that cast shadows and appear in reflections, whether in view or not, in any order. They
    /// are collected only for studio lighting.
    std::vector<Occluder> occluders;
    /// Capsules that lie wholly inside closed solids. They are used for occlusion culling: a face behind one
    /// need not be drawn.
    std::vector<Occluder> interiors;

private:
    void retire_up_to(std::int64_t progress);
    void add(Objects objects, Shapes& shapes, std::vector<Part>& parts) const;
    void find_capsules(std::span<const Part> dynamic_parts, bool is_all_dynamic);

    /// The epoch and progress of the StaticObjects that the static shapes show. `progress_` is empty until
    /// the first update after a clearing.
    std::int64_t epoch_ = 0;
    std::optional<std::int64_t> progress_;
    std::vector<Part> static_parts_;
};

/// An iterator over shapes, which expands each ShapeGroup only when it reaches that group.
class ShapeCursor {
public:
    explicit ShapeCursor(std::span<const Shape> shapes) : rest_(shapes) {}

    /// Returns the next shape, which is never a group, or null after the last shape. The pointer is valid
    /// until the next call.
    const Shape* next();
    [[nodiscard]] bool has_more() const { return !rest_.empty() || used_ < group_.size(); }

private:
    std::span<const Shape> rest_;
    Shapes group_;
    std::size_t used_ = 0;
};

} // namespace seedreel
