#pragma once

#include "core/image/pixel_types.hpp"
#include "draw/geometry/geometry.hpp"

namespace seedreel {

/// How a series of frames is to be drawn.
struct DrawStyle {
    Size size;
    Pass pass = Pass::color;
    bool antialias = false;
    /// Draws on nothing, to be put over layers. Shadows and fog then go into alpha. Every pass but the
    /// colours is a matte.
    bool is_matte = false;
    /// Whether the solids' distances are wanted too.
    bool keeps_depth = false;
    /// A test turns this off to see that no shortcut changes a pixel: keeping settled shapes, leaving out
    /// hidden ones, and filling by copying.
    bool takes_shortcuts = true;
};

/// Geometry in the form that Mesa and the light take it: meshes for solids, and in the id pass ids for
/// colours.
///
/// The list is kept from frame to frame. Its settled shapes stay until they are retired or cleared, so they
/// are seldom drawn twice. The rest is new in every frame.
class DrawList {
public:
    explicit DrawList(const DrawStyle& draw_style) : style(draw_style) {}

    /// Brings the list to a moment. `scene_background` is opaque or transparent.
    void update(Geometry geometry, Color scene_background);
    /// Makes the next update start from nothing. Call it when the resting objects have come to look
    /// different.
    void clear_static();

    /// What the shapes are drawn on.
    [[nodiscard]] Color background() const { return style.is_matte ? transparent : surroundings; }
    /// The background, with the fog's thickness as its alpha.
    [[nodiscard]] Color fog() const { return with_opacity(background(), space->shading.fog); }

    DrawStyle style;
    /// The scene's background, even in a matte.
    Color surroundings;
    std::optional<Space> space;
    Shapes static_shapes;
    Shapes dynamic_shapes;
    /// Rises with each clearing of the settled shapes.
    std::uint64_t generation = 1;
    /// The indices, in rising order, that the settled shapes which the last update retired had before it.
    std::vector<std::size_t> retired;
    /// For a studio: what casts shadows and is mirrored, in view or not, in any order.
    std::vector<Occluder> occluders;
    /// Capsules that lie wholly inside closed solids. What they hide need not be drawn.
    std::vector<Occluder> interiors;

private:
    void retire_up_to(std::int64_t progress);
    void add(Objects objects, Shapes& shapes, std::vector<Part>& parts) const;
    void find_capsules(std::span<const Part> dynamic_parts, bool is_all_dynamic);

    /// What the settled shapes show; no progress if there are none yet.
    std::int64_t epoch_ = 0;
    std::optional<std::int64_t> progress_;
    std::vector<Part> static_parts_;
};

/// Goes through shapes in order, making those of each group when it gets there.
class ShapeCursor {
public:
    explicit ShapeCursor(std::span<const Shape> shapes) : rest_(shapes) {}

    /// Never a group, and null after the last. The shape lasts until the next call.
    const Shape* next();
    [[nodiscard]] bool has_more() const { return !rest_.empty() || used_ < group_.size(); }

private:
    std::span<const Shape> rest_;
    Shapes group_;
    std::size_t used_ = 0;
};

} // namespace seedreel
