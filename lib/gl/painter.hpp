#pragma once

#include "core/change_map.hpp"
#include "draw/draw_list.hpp"
#include "gl/attributes.hpp"
#include "gl/canvas.hpp"
#include "gl/program.hpp"

#include <map>

namespace seedreel::gl {

/// The arguments of `paint` in common.glsl.
using PaintWords = std::array<Word, 5>;

/// Turns shapes into triangles and has Mesa draw them, in order.
class Painter {
public:
    struct Target {
        const Canvas* canvas = nullptr;
        /// The part of the frame that the canvas holds.
        Rect tile;
        /// Marked with `serial` wherever a shape may have changed the canvas.
        ChangeMap* changes = nullptr;
        Serial serial = 0;
    };

    Painter();

    void paint(std::span<const Shape> shapes, const DrawList& list, const Target& target);

    /// For the functions below. The corners of a convex polygon, in the frame's pixels; at most 8.
    void polygon(Shader shader, std::span<const Vec2> corners, std::span<const Word> attributes);
    /// Fills an area of a canvas with one sample.
    void fill(Rect area, const PaintWords& paint);
    [[nodiscard]] Rect tile() const { return target_.tile; }

private:
    void flush();
    const Canvas& swatch(const PaintWords& paint);

    std::map<Shader, Program> programs_;
    /// Narrow canvases, each filled with one paint, by that paint and the top of the tile.
    std::map<std::pair<PaintWords, int>, Canvas> swatches_;
    Target target_;
    bool hard_edges_ = false;
    Shader shader_;
    std::vector<Word> triangles_;
};

/// The nearest point of the sixteenth-pixel grid that corners are put on.
inline Vec2 snapped(Vec2 point) {
    return Vec2{static_cast<double>(floor_to_long(point.x * 16 + 0.5)),
                static_cast<double>(floor_to_long(point.y * 16 + 0.5))} *
           (1.0 / 16);
}

inline std::array<Vec2, 4> corners_of(Rect area) {
    const auto at = [](double x, double y) { return Vec2{x, y}; };
    return {at(area.left, area.top), at(area.right, area.top), at(area.right, area.bottom),
            at(area.left, area.bottom)};
}

void add(Painter& painter, const Slab& slab);
void add(Painter& painter, const Box& box);
void add(Painter& painter, const Peak& peak);
void add(Painter& painter, const Slope& slope);
void add(Painter& painter, const Ribbon& ribbon);
void add(Painter& painter, const Band& band, const Camera& camera);
void add(Painter& painter, const Ball& ball, const Camera& camera);

} // namespace seedreel::gl
