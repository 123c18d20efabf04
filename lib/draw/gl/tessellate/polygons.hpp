#pragma once

#include "core/base/math.hpp"
#include "core/image/color.hpp"
#include "core/image/image.hpp"
#include "core/image/plate.hpp"
#include "draw/geometry/draw_list.hpp"
#include "draw/gl/tessellate/shader.hpp"

#include <bit>
#include <span>
#include <vector>

namespace seedreel::gl {

// Real numbers to the words that shaders take.

using Word = std::int32_t;

/// Rounds, and keeps the low 32 bits.
inline Word word(double value) { return static_cast<Word>(floor_to_long(value + 0.5)); }

inline Word word(Color color) { return std::bit_cast<Word>(color); }

/// The nearest point of the sixteenth-pixel grid that corners are put on.
inline Vec2 snapped(Vec2 point) {
    return Vec2{static_cast<double>(floor_to_long(point.x * 16 + 0.5)),
                static_cast<double>(floor_to_long(point.y * 16 + 0.5))} *
           (1.0 / 16);
}

/// The plane that has `value` at `point`. It is most exact near there.
inline Plane plane(Vec2 point, double value, Vec2 gradient) {
    const int x = floor_to_int(point.x);
    const int y = floor_to_int(point.y);
    const Word dx = word(gradient.x);
    const Word dy = word(gradient.y);
    const Word anchored = word(value + dot(gradient, Vec2{x - point.x, y - point.y}));
    return {static_cast<Word>(anchored - std::int64_t{dx} * x - std::int64_t{dy} * y), dx, dy};
}

/// For flat shapes, which are sampled at pixel centres: `scale` times the distance from `point` along
/// `normal`.
inline Plane distance_plane(Vec2 point, Vec2 normal, double scale) {
    return plane(point - Vec2{0.5, 0.5}, 0, normal * scale);
}

/// A coarse depth buffer of a list's interiors, for leaving out the faces that they hide. It errs only
/// towards drawing, so it changes no pixel.
class OcclusionBuffer {
public:
    void fill(const DrawList& list);
    void clear() { is_filled_ = false; }

    /// Whether a strip between two short sides is surely hidden. Points and depths are as the camera projects
    /// them, so a greater depth is nearer.
    [[nodiscard]] bool hides(Vec3 start_a, Vec3 start_b, Vec3 end_a, Vec3 end_b) const;
    [[nodiscard]] bool hides(Bounds area, double depth) const;

private:
    /// For each 2x2 pixels, a projected depth behind which nothing shows.
    ImageOf<float> depths_;
    bool is_filled_ = false;
};

/// The most pixels a side that are drawn from one set of polygons. A larger frame has several such regions.
inline constexpr int max_region_side = 4096;

/// How the samples that a polygon covers are found.
enum class Coverage : std::uint8_t {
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
        /// The pixels of the region that it may change.
        Rect area;
        Shader shader;
        Coverage coverage = Coverage::exact;
        std::uint32_t corner_count = 0;
        std::uint32_t first_corner = 0;
        /// Its first attribute word, or its paint.
        std::uint32_t inputs = 0;
    };

    /// Empties the set. It will leave out what does not show in `region`, a part of the frame.
    void start(Rect region, const DrawList& list);
    /// An empty set for the same list, so that it needs no other shaders.
    [[nodiscard]] Polygons blank(Rect region) const;
    /// Tessellates shapes until the cursor ends or the set is full.
    /// Returns the pixels that those it added may change.
    Rect tessellate(ShapeCursor& shapes);
    [[nodiscard]] bool is_full() const;
    /// For an empty set whose region is the frame: tessellates all that shows of many groups of ribbons, with
    /// the same pixels as a result. Returns false, and the set is then of no use, if there are other shapes
    /// or too much shows.
    bool tessellate_crowd(const Shapes& shapes);

    /// Adds a convex polygon of at most 8 corners, in the frame's pixels. `inputs` is the shader's struct.
    template <class Inputs>
    void polygon(Shader shader, std::span<const Vec2> corners, const Inputs& inputs,
                 Coverage coverage = Coverage::exact) {
        add_polygon(shader, corners, std::bit_cast<std::array<Word, sizeof(Inputs) / sizeof(Word)>>(inputs),
                    coverage);
    }
    void fill(Rect area, const Paint& paint);

    /// Faces that it hides are left out. It is filled for one frame's live shapes, and is otherwise clear.
    [[nodiscard]] OcclusionBuffer& occlusion() { return occlusion_; }
    [[nodiscard]] const Camera& camera() const { return camera_; }
    /// One of those in inputs.glsl.
    [[nodiscard]] int solid_style() const { return solid_style_; }
    /// Whether a shape must replace a pixel or leave it alone.
    [[nodiscard]] bool draws_ids() const { return solid_style_ == id_style; }
    /// The inputs that all solids share, with the rest left at 0.
    [[nodiscard]] const SolidInputs& fog() const { return fog_; }
    [[nodiscard]] bool takes_shortcuts() const { return takes_shortcuts_; }
    [[nodiscard]] Rect region() const { return region_; }
    [[nodiscard]] std::span<const Polygon> all() const { return polygons_; }
    /// Outside these, the polygons change nothing.
    [[nodiscard]] DirtyRegion covered_blocks(Size frame) const;
    [[nodiscard]] std::span<const Vec2> corners(const Polygon& polygon) const {
        return std::span(corners_).subspan(polygon.first_corner, polygon.corner_count);
    }
    [[nodiscard]] const Word* attributes(const Polygon& polygon) const {
        return &attributes_[polygon.inputs];
    }
    [[nodiscard]] const Paint& paint(const Polygon& polygon) const { return paints_[polygon.inputs]; }

private:
    void add_polygon(Shader shader, std::span<const Vec2> corners, std::span<const Word> attributes,
                     Coverage coverage);

    Rect region_;
    Camera camera_;
    OcclusionBuffer occlusion_;
    int solid_style_ = plastic_style;
    SolidInputs fog_{};
    bool hard_edges_ = false;
    bool opaque_ = false;
    bool matte_ = false;
    bool takes_shortcuts_ = true;
    std::vector<Polygon> polygons_;
    std::vector<Vec2> corners_;
    std::vector<Word> attributes_;
    std::vector<Paint> paints_;
};

SolidInputs fog_inputs(const Camera& camera, const Shading& shading, Color fog);

/// Adds the rectangle as a shaded polygon, where `add` would have it filled by copying.
void shade(Polygons& polygons, const FilledRect& rect);

// Each of these tessellates one type of shape.
void add(Polygons& polygons, const FilledRect& rect);
void add(Polygons& polygons, const Box& box);
void add(Polygons& polygons, const Peak& peak);
void add(Polygons& polygons, const Slope& slope);
void add(Polygons& polygons, const Ribbon& ribbon);
void add(Polygons& polygons, const Band& band);
void add(Polygons& polygons, const Ball& ball);

} // namespace seedreel::gl
