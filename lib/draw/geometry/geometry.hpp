#pragma once

// The interface between a kind and the renderer. The renderer gives the kind a View, and gets Geometry back.

#include "draw/geometry/camera.hpp"
#include "draw/geometry/flat_shapes.hpp"
#include "draw/geometry/solids.hpp"
#include "draw/geometry/studio.hpp"

#include <optional>

namespace seedreel {

/// The viewport for which a kind is asked to make its geometry.
struct View {
    /// The size in pixels. It may be any size with about the scene's aspect ratio, such as a thumbnail's.
    Size size;
};

struct Shape;
using Shapes = std::vector<Shape>;

/// A placeholder for shapes that are made only while they are being drawn, so that a crowded scene is never
/// in memory all at once. `make` must not add groups, and may be called many times.
struct ShapeGroup {
    std::function<void(Shapes&)> make;
    /// If the group is static, it is removed when StaticObjects::progress reaches this value.
    std::int64_t until = INT64_MAX;
};

struct Shape : std::variant<FilledRect, Box, Peak, Slope, Ribbon, Band, Ball, ShapeGroup> {
    using variant::variant;

    /// The id of the object that the shape belongs to, counted from 1. A group's shapes take the group's id.
    std::int64_t id = 0;
};

/// Assigns `id` to the run of shapes at the end of `shapes` that have no id yet.
inline void label(Shapes& shapes, std::int64_t id) {
    for (auto shape = shapes.rbegin(); shape != shapes.rend() && shape->id == 0; ++shape) {
        shape->id = id;
    }
}

/// A set of things to draw. A flat world uses `shapes`, ordered from back to front. A world with a Space uses
/// `parts`, which describe solids.
struct Objects {
    Shapes shapes;
    std::vector<Part> parts;
};

/// Objects that do not change from frame to frame, and so need to be drawn only once. More are added as a
/// counter rises, such as the number of steps that the pipes have grown.
struct StaticObjects {
    /// All static objects are discarded when the epoch changes, as it does with each round of pipes.
    std::int64_t epoch = 0;
    /// The counter that says how many objects have become static in this epoch. It may count steps, for
    /// example.
    std::int64_t progress = 0;
    /// Appends the objects that became static between the progress `from` and the current progress, and that
    /// still exist. They come in the order in which they became static.
    std::function<void(std::int64_t from, Objects&)> add;
};

/// The camera and lighting of a three-dimensional world.
struct Space {
    Camera camera;
    /// Whether the kind itself moves the camera, as in an orbit. Movement by keyframes does not count.
    bool is_moving = false;
    /// The most pixels that one unit of length can cover. It is set for a camera that keeps its distance, and
    /// then fixes how finely solids are meshed.
    std::optional<double> magnification;
    Shading shading;
    /// The studio lighting, if any. Without a studio, solids are lit by lights that move with the eye, and
    /// cast no shadows.
    std::optional<Studio> studio;
};

/// A mask that fades an image into its background, by a different amount in each square of a grid.
struct FadeMask {
    /// The number of squares that span the frame's short side. The grid starts at the top left corner. A
    /// value of 0 means that one square covers the whole frame.
    int squares = 0;
    int columns = 0;
    /// The fade of each square, row by row: 0 shows the image, and 256 shows the background. The vector is
    /// empty if nothing fades.
    std::vector<std::uint16_t> amounts;

    /// Returns the grid column that holds a pixel's x coordinate, or the grid row that holds its y
    /// coordinate.
    [[nodiscard]] int square_at(int pixel, Size frame) const { return pixel * squares / frame.short_side(); }
    friend bool operator==(const FadeMask&, const FadeMask&) = default;
};

/// Everything to draw for a world at one moment. From back to front, that is the sky, the static objects and
/// the dynamic objects.
///
/// The callbacks may refer to the simulation, and are valid until it seeks again. The static objects that
/// they make are kept for longer, so those objects must not refer to the simulation.
struct Geometry {
    /// Appends the static flat shapes that lie behind everything and belong to no object. The function may be
    /// null.
    std::function<void(Shapes&)> sky;
    StaticObjects static_objects;
    Objects dynamic_objects;
    FadeMask fade;

    /// The camera and lighting for solids. It is empty for a two-dimensional world.
    std::optional<Space> space;
    /// The distance from the camera to the scene's main subject.
    double subject_distance = 1;
    /// The inverse depth of each object, indexed by id. It is for flat shapes that represent things at
    /// different distances.
    std::vector<float> inverse_depth_by_id;
};

} // namespace seedreel
