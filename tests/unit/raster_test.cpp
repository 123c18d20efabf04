#include "core/base/random.hpp"
#include "draw/gl/raster/triangle_batch.hpp"
#include "draw/gl/raster/visibility_buffer.hpp"
#include "unit/test_scenes.hpp"

#include <gtest/gtest.h>

namespace seedreel::gl {
namespace {

/// The top-left rule: inside, or on a left edge or a flat top one.
bool triangle_holds(std::array<Vec2, 3> corners, Vec2 point) {
    const double area = cross(corners[1] - corners[0], corners[2] - corners[0]);
    if (area < 0) {
        std::swap(corners[1], corners[2]);
    }
    for (std::size_t i = 0; i < 3; ++i) {
        const Vec2 side = corners[(i + 1) % 3] - corners[i];
        const double inside = cross(side, point - corners[i]);
        if (inside < 0 || (inside == 0 && (side.y > 0 || (side.y == 0 && side.x < 0)))) {
            return false;
        }
    }
    return area != 0;
}

/// How often the batch would shade a sample, which lies `offset` steps from its texel's first.
int times_shaded(const TriangleBatch& batch, const Shader::Layout& layout, const Sampling& sampling,
                 Sampling::Offset texel, Sampling::Offset offset) {
    const int steps = 16 * sampling.pitch / sampling.step;
    const std::int64_t x = texel[0] * steps + offset[0];
    const std::int64_t y = texel[1] * steps + offset[1];
    int count = 0;
    for (auto indices = batch.vertices().indices; !indices.empty(); indices = indices.subspan(3)) {
        const auto corner = [&](std::size_t i) {
            const auto at = batch.vertices().positions.subspan(std::size_t{2} * indices[i]);
            return Vec2{at[0] / 256.0, at[1] / 256.0};
        };
        const auto w = batch.vertices().attributes.subspan(indices[0] * layout.stride() +
                                                           static_cast<std::size_t>(layout.words));
        const auto passes = [&](std::size_t edge) {
            return w[3 * edge] + w[3 * edge + 1] * x + w[3 * edge + 2] * y >= 0;
        };
        count += triangle_holds({corner(0), corner(1), corner(2)}, {texel[0] + 0.5, texel[1] + 0.5}) &&
                         passes(0) && passes(1) && passes(2) && (layout.edges == 3 || passes(3))
                     ? 1
                     : 0;
    }
    return count;
}

/// On a coarse grid, so that samples often lie right on an edge. Some are needles, and some fold over.
std::array<Vec2, 4> random_corners(Random& random) {
    const double grid = random.chance(0.5) ? 2 : 16;
    const double thickness = random.chance(0.4) ? 0.03 : 1;
    const Vec2 along = direction(random.unit());
    std::array<Vec2, 4> corners;
    for (Vec2& corner : corners) {
        corner = Vec2{40, 24} + along * random.between(-6, 6) +
                 perpendicular(along) * (thickness * random.between(-4, 4));
        corner = {std::round(corner.x * grid) / grid, std::round(corner.y * grid) / grid};
    }
    return corners;
}

/// How often the outline winds around the point, in the direction of its larger part.
int winding(std::span<const Vec2> at, Vec2 point) {
    int count = 0;
    double area = 0;
    for (std::size_t i = 2; i < at.size(); ++i) {
        const double own = cross(at[i - 1] - at[0], at[i] - at[0]);
        area += own;
        count += triangle_holds({at[0], at[i - 1], at[i]}, point) ? (own > 0 ? 1 : -1) : 0;
    }
    return area < 0 ? -count : count;
}

void check_coverage(const Shader& shader, const Sampling& sampling) {
    const Rect tile{32, 16, 48, 32};
    const std::array<Word, 24> attributes{};
    const auto [right, down] = std::pair{sampling.right, sampling.down};
    const std::array<Sampling::Offset, 4> offsets{
        {{0, 0}, right, down, {right[0] + down[0], right[1] + down[1]}}};
    const int side = tile.width() / sampling.pitch;
    Random random(5);
    TriangleBatch batch;
    int covered = 0;
    for (int trial = 0; trial < 1500; ++trial) {
        const auto corners = random_corners(random);
        const auto at = std::span(corners).first(static_cast<std::size_t>(shader.layout().edges));
        batch.clear();
        batch.start(shader.layout(), {sampling, tile});
        batch.add_exact(at, attributes.data());
        for (int sample = 0; sample < 4 * side * side; ++sample) {
            const Sampling::Offset texel{sample / 4 % side, sample / 4 / side};
            const Sampling::Offset offset = offsets[static_cast<std::size_t>(sample % 4)];
            const auto along = [&](std::size_t axis) {
                return texel[axis] * sampling.pitch +
                       (sampling.first[axis] + offset[axis] * sampling.step) / 16.0;
            };
            const Vec2 point{tile.left + along(0), tile.top + along(1)};
            const int expected = std::max(winding(at, point), 0);
            ASSERT_EQ(times_shaded(batch, shader.layout(), sampling, texel, offset), expected)
                << trial << ": " << point.x << ", " << point.y;
            covered += expected;
        }
    }
    EXPECT_GT(covered, 1000);
}

TEST(TriangleBatch, CoversEachPixelOfAQuadrilateralOnce) { check_coverage({Shader::ribbon}, pixel_centres); }

TEST(TriangleBatch, CoversEachSampleOfATriangleOnce) { check_coverage({Shader::ball}, rotated_grid); }

/// Returns a convex polygon with three or four corners that turn from x towards y, of any size and slant.
std::vector<Vec2> random_face(Random& random) {
    const Vec2 along = random.chance(0.3) ? direction(random.below(8) / 8.0) : direction(random.unit());
    const Vec2 size{random.between(0.3, random.chance(0.5) ? 4 : 90),
                    random.between(0.1, random.chance(0.8) ? 3 : 90)};
    const Vec2 centre{random.between(16, 80), random.between(16, 80)};
    std::vector<Vec2> corners;
    for (int corner = 0, count = 3 + random.below(2); corner < count; ++corner) {
        const Vec2 outward = direction((corner + random.between(0.3, 0.7)) / count);
        corners.push_back(
            snapped(centre + along * (outward.x * size.x) + perpendicular(along) * (outward.y * size.y)));
    }
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const auto corner = [&](std::size_t later) { return corners[(i + later) % corners.size()]; };
        if (cross(corner(1) - corner(0), corner(2) - corner(1)) <= 0) {
            return random_face(random);
        }
    }
    return corners;
}

/// Returns which triangle of a face each sample of a tile sees, as Mesa finds it: 1, 2, or 0 for neither.
ImageOf<std::array<int, 4>> triangles_seen(VisibilityBuffer& buffer, std::span<const Vec2> corners,
                                           Rect tile) {
    Polygons polygons;
    polygons.start(tile, DrawList({.size = {tile.right, tile.bottom}}));
    polygons.polygon({Shader::face}, corners, FaceAttributes());
    buffer.draw(polygons, 0, tile, {&tile, 1});
    ImageOf<std::array<int, 4>> seen(tile);
    buffer.read(tile, [&](const VisibleFaces& visible) {
        for (std::size_t i = 0; i < 4 * block_pixels; ++i) {
            const std::size_t sample = i / block_pixels;
            const std::size_t pixel = i % block_pixels;
            const bool is_seen = visible.depths[sample][pixel] > 0;
            seen.at(visible.block.left + static_cast<int>(pixel % block_side),
                    visible.block.top + static_cast<int>(pixel / block_side))
                ->at(sample) = is_seen ? 1 + static_cast<int>(visible.face_ids[sample][pixel] % 2) : 0;
        }
    });
    return seen;
}

TEST(VisibilityBuffer, AWideLineFindsExactlyTheSamplesOfItsFace) {
    const auto context = test_mesa().make_context();
    Rasterizer rasterizer;
    const Rect tile{16, 16, 80, 80};
    const std::vector<Vec2> four{{6, 2}, {14, 6}, {2, 10}, {10, 14}};
    for (const auto& [sampling, places] : {std::pair{rotated_grid, four}, {pixel_centres, {{8, 8}}}}) {
        VisibilityBuffer buffer(rasterizer, sampling, tile.size());
        Random random(7);
        for (int trial = 0; trial < 250; ++trial) {
            const std::vector<Vec2> at = random_face(random);
            const auto seen = triangles_seen(buffer, at, tile);
            for (const Rect pixel : divided(tile, {1, 1})) {
                for (std::size_t sample = 0; sample < places.size(); ++sample) {
                    const Vec2 point = Vec2{1.0 * pixel.left, 1.0 * pixel.top} + places[sample] * (1.0 / 16);
                    const int expected = triangle_holds({at[0], at[1], at[2]}, point)
                                             ? 1
                                             : (triangle_holds({at[0], at[2], at.back()}, point) ? 2 : 0);
                    ASSERT_EQ(seen.at(pixel.left, pixel.top)->at(sample), expected) << trial;
                }
            }
        }
    }
}

} // namespace
} // namespace seedreel::gl
