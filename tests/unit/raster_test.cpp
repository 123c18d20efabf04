#include "core/base/random.hpp"
#include "draw/gl/raster/triangle_batch.hpp"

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

} // namespace
} // namespace seedreel::gl
