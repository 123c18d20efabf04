#pragma once

#include "draw/camera.hpp"
#include "draw/flat_shapes.hpp"
#include "draw/solid_shapes.hpp"
#include "draw/studio.hpp"
#include "image/pass.hpp"

#include <functional>
#include <optional>
#include <variant>
#include <vector>

namespace seedreel {

struct Shape;
using Shapes = std::vector<Shape>;

/// Stands for shapes that are made only while they are being drawn, so that a crowded scene's geometry is
/// never in memory all at once. `make` adds no groups, and may be called at any time while the group is in
/// its list.
struct ShapeGroup {
    std::function<void(Shapes&)> make;
    /// As a settled shape, it is retired when the list's progress reaches this.
    std::int64_t until = INT64_MAX;
};

struct Shape : std::variant<FilledRect, Box, Peak, Slope, Ribbon, Band, Ball, ShapeGroup> {
    using variant::variant;
};

/// Makes the shapes from `first` on draw one id, and drops those that are mostly see-through. None may be a
/// group.
void paint_as_id(Shapes& shapes, std::size_t first, std::int64_t id);

/// Fades a picture into its background, by a different amount in each square of a grid.
struct FadeMask {
    /// How many squares span the frame's short side, from its top left corner. With 0, one covers all.
    int squares = 0;
    int columns = 0;
    /// Row by row: 0 shows the picture, 256 the background. Empty for no fading.
    std::vector<std::uint16_t> amounts;

    /// The column of a pixel's x, or the row of its y.
    [[nodiscard]] int square_at(int pixel, Size frame) const { return pixel * squares / frame.short_side(); }
    friend bool operator==(const FadeMask&, const FadeMask&) = default;
};

/// All that a renderer needs to draw one simulation's picture. From back to front, that is the background,
/// the settled shapes, the live shapes, the fade and the overlay.
///
/// The list is kept from frame to frame. Settled shapes stay until they are retired or cleared, so a
/// renderer seldom draws one twice. The rest is new in every frame.
class DrawList {
public:
    DrawList(Size frame_size, Color frame_background, bool smooth);

    /// Begins a frame. The settled shapes are kept if they belong to the same `subject`, such as a round of
    /// pipes, and have not gone past `progress`. Returns the progress that they show; the caller adds the
    /// rest, in an order that does not depend on which frames were drawn before.
    std::int64_t begin(std::int64_t subject, std::int64_t progress);
    /// Makes the next `begin` start from nothing.
    void clear_settled();
    /// The indices, in rising order, that the settled shapes which the last `begin` retired had before it.
    [[nodiscard]] const std::vector<std::size_t>& retired() const { return retired_; }
    /// Differs between any two lists, and after each clearing of the settled shapes.
    [[nodiscard]] std::uint64_t generation() const { return generation_; }

    Size size;
    /// Opaque or transparent.
    Color background;
    bool antialias;
    /// For a list with a transparent background that will be put over layers. Shadows and fog then go
    /// into alpha, which stays premultiplied.
    bool is_matte = false;
    /// With a camera, the settled and live shapes are solids; without one, they are flat. The background, the
    /// camera and the shading must stay the same for as long as there are settled shapes.
    std::optional<Camera> camera;
    Shading shading;
    /// Without it, solids have lights that move with the eye, and no shadows.
    std::optional<Studio> studio;
    /// The scene's background, even in a matte.
    Color surroundings;

    /// For any pass but the colours, the list is a matte with no antialiasing and no fade.
    Pass pass = Pass::color;
    /// Whether the renderer should keep the depths of the solids.
    bool keeps_depth = false;
    /// The distance that a lens focuses on, unless the scene says otherwise.
    double focus = 1;
    /// For flat shapes that stand for things at different distances: one over the distance of each id.
    std::vector<float> nearness_by_id;
    Shapes settled;
    Shapes live;
    /// Capsules that lie wholly inside closed solids, if the caller knows any. What they hide need not be
    /// drawn.
    std::vector<Occluder> cores;
    FadeMask fade;
    /// Always flat.
    Shapes overlay;
    /// A matte's sky, which is no part of its picture. It is cleared with the settled shapes.
    Shapes backcloth;
    /// Areas that the caller will write in the finished picture. They count as changed.
    std::vector<Rect> overdrawn;

    /// In the id pass, gives an id to the live shapes that were added since the last call.
    void label(std::int64_t id);
    /// Takes those shapes to have their ids already.
    void keep_labels() { labelled_ = live.size(); }

    /// Where a sky goes.
    Shapes& farthest() { return is_matte ? backcloth : settled; }

private:
    std::uint64_t generation_;
    std::size_t labelled_ = 0;
    std::int64_t subject_ = 0;
    std::int64_t progress_ = 0;
    std::vector<std::size_t> retired_;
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
