#pragma once

#include "draw/camera.hpp"
#include "draw/flat_shapes.hpp"
#include "draw/solid_shapes.hpp"

#include <optional>
#include <variant>
#include <vector>

namespace seedreel {

using Shape = std::variant<Slab, Box, Peak, Slope, Ribbon, Band, Ball>;
using Shapes = std::vector<Shape>;

/// Hides a picture of solids behind its background, square by square. With no cover it hides nothing.
struct Veil {
    /// How many squares span the frame's short side, from its top left corner. With 0, one covers all.
    int squares = 0;
    int columns = 0;
    /// Row by row: 0 shows the picture, 256 the background.
    std::vector<std::uint16_t> cover;

    /// The column of a pixel's x, or the row of its y.
    [[nodiscard]] int square_at(int pixel, Size frame) const { return pixel * squares / frame.short_side(); }

    friend bool operator==(const Veil&, const Veil&) = default;
};

/// One simulation's picture, kept from frame to frame. The settled shapes only grow until they are
/// cleared, and a renderer draws each once; the live shapes go over them and are new in every frame.
/// A list holds flat shapes, or a camera and solids, never both.
class DrawList {
public:
    DrawList(Size frame_size, Color frame_background, bool smooth);

    /// Begins a frame. The settled shapes stay if they show the same `subject` and have not gone past
    /// `progress`. Returns the progress that they show: the caller adds the rest, in a fixed order.
    std::int64_t begin(std::int64_t subject, std::int64_t progress);

    /// Differs between any two lists, and after each clearing of the settled shapes.
    [[nodiscard]] std::uint64_t generation() const { return generation_; }

    Size size;
    /// Opaque or transparent.
    Color background;
    bool antialias;
    /// Must stay the same for as long as there are settled shapes.
    std::optional<Camera> camera;
    Shapes settled;
    Shapes live;
    Veil veil;

private:
    std::uint64_t generation_;
    std::int64_t subject_ = 0;
    std::int64_t progress_ = 0;
};

} // namespace seedreel
