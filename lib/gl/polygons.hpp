#pragma once

#include "draw/draw_list.hpp"
#include "gl/attributes.hpp"
#include "gl/shader.hpp"

#include <span>
#include <vector>

namespace seedreel::gl {

/// The most pixels a side that are drawn from one set of polygons. A larger frame has several such sheets.
inline constexpr int max_sheet_side = 4096;

/// How a polygon's edges matter.
enum class Fit : std::uint8_t {
    /// The shader may only touch the samples inside them.
    exact,
    /// The shader finds its own outline, which lies at least `loose_margin` inside them.
    loose,
    /// It has neither edges nor a shader: its area is whole texels, all of one opaque paint.
    fill,
};

/// In pixels: from a texel's centre to its farthest sample, and a little for rounding.
inline constexpr double loose_margin = 0.72;

/// Shapes, cut into polygons with their shaders' inputs, in the order of drawing. It needs no GL.
class Polygons {
public:
    struct Polygon {
        /// The pixels of the sheet that it may change.
        Rect area;
        Shader shader;
        Fit fit = Fit::exact;
        std::uint32_t corner_count = 0;
        std::uint32_t first_corner = 0;
        /// Its first attribute word, or its paint.
        std::uint32_t inputs = 0;
    };

    /// Empties it, for shapes of `list`. What does not show in `sheet`, a part of the frame, will be left
    /// out.
    void start(Rect sheet, const DrawList& list);
    /// An empty set for the same list, so that it needs no other shaders.
    [[nodiscard]] Polygons blank(Rect sheet) const;
    /// Takes shapes until there is no room for more, and returns the rest.
    std::span<const Shape> take(std::span<const Shape> shapes);

    /// For the functions below. The corners of a convex polygon, in the frame's pixels; at most 8.
    void polygon(Shader shader, std::span<const Vec2> corners, std::span<const Word> attributes,
                 Fit fit = Fit::exact);
    void fill(Rect area, const Paint& paint);

    [[nodiscard]] Rect sheet() const { return sheet_; }
    [[nodiscard]] std::span<const Polygon> all() const { return polygons_; }
    [[nodiscard]] std::span<const Vec2> corners(const Polygon& polygon) const {
        return std::span(corners_).subspan(polygon.first_corner, polygon.corner_count);
    }
    [[nodiscard]] const Word* attributes(const Polygon& polygon) const {
        return &attributes_[polygon.inputs];
    }
    [[nodiscard]] const Paint& paint(const Polygon& polygon) const { return paints_[polygon.inputs]; }

private:
    Rect sheet_;
    Camera camera_;
    bool hard_edges_ = false;
    bool opaque_ = false;
    std::vector<Polygon> polygons_;
    std::vector<Vec2> corners_;
    std::vector<Word> attributes_;
    std::vector<Paint> paints_;
};

/// Has the shader draw a slab, where `add` would fill it.
void shade(Polygons& polygons, const Slab& slab);

void add(Polygons& polygons, const Slab& slab);
void add(Polygons& polygons, const Box& box);
void add(Polygons& polygons, const Peak& peak);
void add(Polygons& polygons, const Slope& slope);
void add(Polygons& polygons, const Ribbon& ribbon);
void add(Polygons& polygons, const Band& band, const Camera& camera);
void add(Polygons& polygons, const Ball& ball, const Camera& camera);

} // namespace seedreel::gl
