#pragma once

#include "core/base/math.hpp"
#include "core/image/color.hpp"
#include "core/image/image.hpp"
#include "core/image/plate.hpp"
#include "draw/geometry/draw_list.hpp"
#include "draw/gl/tessellate/shader.hpp"
#include "draw/gl/tessellate/solids.hpp"

#include <bit>
#include <span>
#include <vector>

namespace seedreel::gl {

// The functions below convert real numbers to the 32-bit integers that shaders take.

using Word = std::int32_t;

/// Rounds a value to the nearest integer, and returns the low 32 bits.
inline Word word(double value) { return static_cast<Word>(floor_to_long(value + 0.5)); }

inline Word word(Color color) { return std::bit_cast<Word>(color); }

/// Returns the nearest point on the grid of sixteenths of a pixel, to which polygons' corners are snapped.
inline Vec2 snapped(Vec2 point) {
    return Vec2{static_cast<double>(floor_to_long(point.x * 16 + 0.5)),
                static_cast<double>(floor_to_long(point.y * 16 + 0.5))} *
           (1.0 / 16);
}

/// Returns the integer plane equation that has `value` at `point`, and the given gradient. Rounding errors
/// are smallest near that point.
inline Plane plane(Vec2 point, double value, Vec2 gradient) {
    const int x = floor_to_int(point.x);
    const int y = floor_to_int(point.y);
    const Word dx = word(gradient.x);
    const Word dy = word(gradient.y);
    const Word anchored = word(value + dot(gradient, Vec2{x - point.x, y - point.y}));
    return {static_cast<Word>(anchored - std::int64_t{dx} * x - std::int64_t{dy} * y), dx, dy};
}

/// Returns the plane whose value is `scale` times the signed distance from `point` along `normal`. It is for
/// flat shapes, which are sampled at pixel centres.
inline Plane distance_plane(Vec2 point, Vec2 normal, double scale) {
    return plane(point - Vec2{0.5, 0.5}, 0, normal * scale);
}

/// A coarse depth buffer of a draw list's `interiors`, which is used to cull the faces that they hide. It is
/// conservative, so culling changes no pixel.
class OcclusionBuffer {
public:
    void fill(const DrawList& list);
    void clear() { is_filled_ = false; }

    /// Returns whether a strip is certainly hidden. The strip runs from the short side between `start_a` and
    /// `start_b` to the one between `end_a` and `end_b`. The points come from Camera::project, so a greater z
    /// is nearer.
    [[nodiscard]] bool hides(Vec3 start_a, Vec3 start_b, Vec3 end_a, Vec3 end_b) const;
    /// Returns whether everything in `area` at the projected depth `depth` or farther is certainly hidden.
    [[nodiscard]] bool hides(Bounds area, double depth) const;

private:
    /// The projected depth behind which nothing is visible, for each cell of 2x2 pixels.
    ImageOf<float> depths_;
    bool is_filled_ = false;
};

/// The largest width or height, in pixels, of the region that one set of polygons draws. A larger frame is
/// divided into several regions.
inline constexpr int max_region_side = 4096;

/// How the samples that a polygon covers are found.
enum class Coverage : std::uint8_t {
    /// The shader changes only the samples inside the polygon's edges.
    exact,
    /// The polygon's edges are not tested. The shader computes the shape's outline, which must lie at least
    /// `loose_margin` inside them.
    loose,
    /// The polygon has neither edges nor a shader. Its area is whole texels, which are filled with one opaque
    /// paint by copying.
    fill,
};

/// The margin, in pixels, that a loose polygon needs around its shape. It is the distance from a texel's
/// centre to its farthest sample, plus a little for rounding.
inline constexpr double loose_margin = 0.72;

/// A set of polygons with their shaders' inputs, in drawing order. Shapes are tessellated into it, which
/// needs no GL.
class Polygons {
public:
    struct Polygon {
        /// The pixels of the region that the polygon may change.
        Rect area;
        Shader shader;
        Coverage coverage = Coverage::exact;
        std::uint32_t corner_count = 0;
        std::uint32_t first_corner = 0;
        /// The index of the polygon's first word in `attributes_`. For Coverage::fill, it is an index into
        /// `paints_`.
        std::uint32_t inputs = 0;
        /// Whether four more corners follow the polygon's own, which bound the part of it that can be seen.
        bool is_trimmed = false;
    };

    /// Empties the set, and takes the camera and the drawing options from `list`. Polygons outside `region`,
    /// which is a part of the frame, will be left out.
    void start(Rect region, const DrawList& list);
    /// Returns an empty set for `region` with the same shader options as this one, so that drawing it
    /// compiles no new shaders.
    [[nodiscard]] Polygons blank(Rect region) const;
    /// Tessellates shapes until the cursor ends or the set is full. Returns the bounds of the pixels that the
    /// new polygons may change.
    Rect tessellate(ShapeCursor& shapes);
    [[nodiscard]] bool is_full() const;
    /// Tessellates many groups of ribbons, and leaves out the pieces that others hide, which changes no
    /// pixel. The set must be empty, and its region must be the whole frame. Returns false if there are
    /// shapes other than groups of ribbons, or if too many pieces are visible. The set must then be started
    /// again.
    bool tessellate_crowd(const Shapes& shapes);

    /// Adds a convex polygon with at most 8 corners, which are in the frame's pixels. `inputs` is the
    /// shader's struct from inputs.glsl, or a struct that begins with it.
    template <class Inputs>
    void polygon(Shader shader, std::span<const Vec2> corners, const Inputs& inputs,
                 Coverage coverage = Coverage::exact) {
        add_polygon(shader, corners, std::bit_cast<std::array<Word, sizeof(Inputs) / sizeof(Word)>>(inputs),
                    coverage);
    }
    void fill(Rect area, const Paint& paint);
    /// Says that later polygons hide all of the last one outside the convex quadrilateral `visible`, so that
    /// the rest need not be drawn.
    void trim_last(const std::array<Vec2, 4>& visible);

    /// Returns the buffer that is used to cull hidden faces. It is filled while a frame's dynamic shapes are
    /// drawn, and is clear at other times.
    [[nodiscard]] OcclusionBuffer& occlusion() { return occlusion_; }
    [[nodiscard]] const Camera& camera() const { return camera_; }
    [[nodiscard]] SampleContent sample_content() const { return sample_content_; }
    /// Returns whether ids are drawn in place of colours. A shape must then either replace a pixel or leave
    /// it alone, with no blending.
    [[nodiscard]] bool draws_ids() const { return sample_content_ == SampleContent::id; }
    [[nodiscard]] bool takes_shortcuts() const { return takes_shortcuts_; }
    [[nodiscard]] Rect region() const { return region_; }
    [[nodiscard]] std::span<const Polygon> all() const { return polygons_; }
    /// Returns the blocks of the frame that the polygons may change.
    [[nodiscard]] DirtyRegion covered_blocks(Size frame) const;
    [[nodiscard]] std::span<const Vec2> corners(const Polygon& polygon) const {
        return std::span(corners_).subspan(polygon.first_corner, polygon.corner_count);
    }
    /// Returns the corners that `trim_last` gave a polygon, or none if it was not trimmed.
    [[nodiscard]] std::span<const Vec2> visible_part(const Polygon& polygon) const {
        return polygon.is_trimmed
                   ? std::span(corners_).subspan(polygon.first_corner + polygon.corner_count, 4)
                   : std::span<const Vec2>();
    }
    [[nodiscard]] const Word* attributes(const Polygon& polygon) const {
        return &attributes_[polygon.inputs];
    }
    [[nodiscard]] const Paint& paint(const Polygon& polygon) const { return paints_[polygon.inputs]; }

private:
    /// Makes room for a number of polygons. Room that is never written takes no memory, but a vector that
    /// grows leaves its old memory behind.
    void reserve(std::size_t count);
    void add_polygon(Shader shader, std::span<const Vec2> corners, std::span<const Word> attributes,
                     Coverage coverage);

    Rect region_;
    Camera camera_;
    OcclusionBuffer occlusion_;
    SampleContent sample_content_ = SampleContent::plastic;
    bool hard_edges_ = false;
    bool opaque_ = false;
    bool matte_ = false;
    bool takes_shortcuts_ = true;
    std::vector<Polygon> polygons_;
    std::vector<Vec2> corners_;
    std::vector<Word> attributes_;
    std::vector<Paint> paints_;
};

/// Adds a rectangle as a polygon that a shader draws. By contrast, `add` fills most of a rectangle by
/// copying.
void shade(Polygons& polygons, const FilledRect& rect);

// Each overload of `add` tessellates one type of shape into `polygons`.
void add(Polygons& polygons, const FilledRect& rect);
void add(Polygons& polygons, const Box& box);
void add(Polygons& polygons, const Peak& peak);
void add(Polygons& polygons, const Slope& slope);
void add(Polygons& polygons, const Ribbon& ribbon);
void add(Polygons& polygons, const Band& band);
void add(Polygons& polygons, const Ball& ball);

} // namespace seedreel::gl
