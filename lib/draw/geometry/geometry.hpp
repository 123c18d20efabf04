#pragma once

// All that a kind and the renderer say to each other: a View goes in, and Geometry comes out.

#include "draw/geometry/camera.hpp"
#include "draw/geometry/flat_shapes.hpp"
#include "draw/geometry/solids.hpp"
#include "draw/geometry/studio.hpp"

#include <optional>

namespace seedreel {

/// What a kind is asked to show its world in.
struct View {
    /// Any size of about the scene's shape, such as a thumbnail's.
    Size size;
};

struct Shape;
using Shapes = std::vector<Shape>;

/// Stands for shapes that are made only while they are being drawn, so that a crowded scene is never in
/// memory all at once. `make` adds no groups, and may be called many times.
struct ShapeGroup {
    std::function<void(Shapes&)> make;
    /// As a resting shape, it is gone when the progress reaches this.
    std::int64_t until = INT64_MAX;
};

struct Shape : std::variant<FilledRect, Box, Peak, Slope, Ribbon, Band, Ball, ShapeGroup> {
    using variant::variant;

    /// The object that it belongs to, from 1. A group's shapes have the group's.
    std::int64_t id = 0;
};

/// Gives an id to the shapes at the end that have none yet.
inline void label(Shapes& shapes, std::int64_t id) {
    for (auto shape = shapes.rbegin(); shape != shapes.rend() && shape->id == 0; ++shape) {
        shape->id = id;
    }
}

/// Flat shapes from back to front; or, in a Space, the parts of solids.
struct Objects {
    Shapes shapes;
    std::vector<Part> parts;
};

/// Objects that stay as they are from frame to frame, and so need be drawn only once. More come to rest as
/// some count, such as the steps of a pipe, goes up.
struct StaticObjects {
    /// When the epoch changes, as with each round of pipes, all are gone. The progress is that count.
    std::int64_t epoch = 0;
    std::int64_t progress = 0;
    /// Adds those that came to rest from an earlier progress on and are still there, in the order of their
    /// coming.
    std::function<void(std::int64_t from, Objects&)> add;
};

/// How solids are seen and lit.
struct Space {
    Camera camera;
    /// Whether the camera moves by itself, and not only by keyframes.
    bool is_moving = false;
    /// For a camera that keeps its distance, how many pixels a unit of length covers at most.
    std::optional<double> magnification;
    Shading shading;
    /// Without it, solids have lights that move with the eye, and no shadows.
    std::optional<Studio> studio;
};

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

/// A world at one moment. From back to front, that is the sky, the resting objects and the moving ones. Its
/// functions may refer to the simulation, and hold until that seeks again. The resting objects that they make
/// are kept for longer, so those must hold all that they need.
struct Geometry {
    /// Adds flat shapes that belong to no object and stand still. It may be null.
    std::function<void(Shapes&)> sky;
    StaticObjects static_objects;
    Objects dynamic_objects;
    FadeMask fade;

    /// Nothing for a flat world.
    std::optional<Space> space;
    /// How far away the thing to look at is.
    double subject_distance = 1;
    /// For flat shapes that stand for things at different distances: one over the distance of each id.
    std::vector<float> inverse_depth_by_id;
};

} // namespace seedreel
