// Antialiased filling and stroking of paths. To fill a path, each edge adds to the pixels that it crosses the
// change in coverage that it makes there. A running sum along each row then gives the coverage itself.

#include "core/image/path.hpp"
#include "core/base/float_math.hpp"
#include "core/base/vector_code.hpp"

namespace seedreel {
namespace {

/// Adds to `changes` the changes in coverage from an edge that stays within row `y`. The edge runs from x =
/// `from` to x = `to`, and `height` is its signed vertical extent.
void add_row_edge(double from, double to, double height, int y, ImageOf<float>& changes) {
    const Rect area = changes.area();
    const auto [low, high] = std::minmax(from, to);
    // `swept` is the integral, up to x, of the part of the edge that lies to the left.
    const auto swept = [&](double x) {
        if (x <= low || x >= high) {
            return std::max(x - (low + high) / 2, 0.0);
        }
        return (x - low) * (x - low) / (2 * (high - low));
    };
    const int first = floor_to_int(std::clamp<double>(low, area.left, area.right));
    const int end = ceil_to_int(std::clamp<double>(high + 1, area.left + 1, area.right));
    double before = 0;
    for (int x = first; x < end; ++x) {
        const double covered = swept(x + 1) - swept(x);
        *changes.at(x, y) += static_cast<float>(height * (covered - before));
        before = covered;
    }
}

void add_edge(Vec2 from, Vec2 to, ImageOf<float>& changes) {
    const double sign = from.y < to.y ? 1 : -1;
    if (sign < 0) {
        std::swap(from, to);
    }
    const auto x_at = [&](double y) { return mix(from.x, to.x, (y - from.y) / (to.y - from.y)); };
    const double end = std::min<double>(to.y, changes.area().bottom);
    for (double y = std::max<double>(from.y, changes.area().top); y < end;) {
        const int row = floor_to_int(y);
        const double next = std::min(row + 1.0, end);
        add_row_edge(x_at(y), x_at(next), sign * (next - y), row, changes);
        y = next;
    }
}

/// Flattens a curve, and calls `add(from, to)` for each of the straight lines that approximate it.
template <class Add> void for_each_chord(const Curve& curve, const Add& add) {
    // Wang's formula gives the number of chords that stay within a fiftieth of a pixel of the curve.
    const auto [a, b, c, d] = curve;
    const double bend = std::max(length(a - b * 2 + c), length(b - c * 2 + d));
    const int chords = ceil_to_int(std::clamp(std::sqrt(37.5 * bend), 1.0, 256.0));
    Vec2 from = a;
    for (int chord = 1; chord < chords; ++chord) {
        const double t = static_cast<double>(chord) / chords;
        const Vec2 middle = mix(b, c, t);
        const Vec2 to = mix(mix(mix(a, b, t), middle, t), mix(middle, mix(c, d, t), t), t);
        add(from, to);
        from = to;
    }
    add(from, d);
}

Bounds bounds_of(std::span<const Curve> curves) {
    Vec2 low{1e30, 1e30};
    Vec2 high = low * -1;
    for (const Curve& curve : curves) {
        for (const Vec2 point : curve) {
            low = {std::min(low.x, point.x), std::min(low.y, point.y)};
            high = {std::max(high.x, point.x), std::max(high.y, point.y)};
        }
    }
    return {low, high - low};
}

/// Lowers each of a row's squared distances to that pixel's squared distance from a line segment, if that is
/// less. `chord` is the segment's vector, and `first` leads from its start to the first pixel's centre.
SEEDREEL_VECTOR_CODE void approach_chord(Vec2 chord, Vec2 first, std::span<float> squares) {
    const auto [dx, dy] = std::pair{static_cast<float>(chord.x), static_cast<float>(chord.y)};
    const auto [left, y] = std::pair{static_cast<float>(first.x), static_cast<float>(first.y)};
    const float inverse = 1 / greatest(dx * dx + dy * dy, 1e-12F);
    for (std::size_t i = 0; i < squares.size(); ++i) {
        const float x = left + static_cast<float>(static_cast<int>(i));
        const float along = saturate((x * dx + y * dy) * inverse);
        squares[i] =
            least(squares[i], (x - along * dx) * (x - along * dx) + (y - along * dy) * (y - along * dy));
    }
}

SEEDREEL_VECTOR_CODE void cover_within(float reach, std::span<float> squares) {
    // A line that is thinner than a pixel is fainter too.
    const float strength = least(2 * reach, 1);
    for (float& value : squares) {
        value = saturate(reach + 0.5F - std::sqrt(value)) * strength;
    }
}

} // namespace

ImageOf<float> stroke_path(std::span<const Curve> curves, double reach, Rect clip) {
    ImageOf<float> squares(bounds_of(curves).grown(reach + 1).pixels_in(clip));
    std::ranges::fill(squares.pixels(), 1e30F);
    for (const Curve& curve : curves) {
        for_each_chord(curve, [&](Vec2 from, Vec2 to) {
            const Curve chord{from, from, to, to};
            const Rect near = bounds_of({&chord, 1}).grown(reach + 1).pixels_in(squares.area());
            for (int y = near.top; y < near.bottom && !near.empty(); ++y) {
                approach_chord(to - from, Vec2{near.left + 0.5, y + 0.5} - from,
                               {squares.at(near.left, y), squares.at(near.right, y)});
            }
        });
    }
    cover_within(static_cast<float>(reach), squares.pixels());
    return squares;
}

ImageOf<float> fill_path(std::span<const Curve> curves, Rect clip) {
    ImageOf<float> coverage(bounds_of(curves).pixels_in(clip));
    const Rect area = coverage.area();
    for (const Curve& curve : area.empty() ? curves.first(0) : curves) {
        for_each_chord(curve, [&coverage](Vec2 from, Vec2 to) { add_edge(from, to, coverage); });
    }
    for (int y = area.top; y < area.bottom; ++y) {
        float sum = 0;
        for (float& value : std::span(coverage.at(area.left, y), coverage.at(area.right, y))) {
            sum += value;
            value = std::min(std::abs(sum), 1.0F);
        }
    }
    return coverage;
}

void add_rounded_rectangle(Bounds box, double radius, std::vector<Curve>& curves) {
    // Control points at this distance from a corner make a Bézier curve follow a quarter circle.
    const double handle = 0.4477 * radius;
    const auto [left, top] = box.corner;
    const auto [right, bottom] = box.corner + box.size;
    const std::array<Vec2, 4> corners{{{left, top}, {right, top}, {right, bottom}, {left, bottom}}};
    Vec2 along{1, 0};
    for (std::size_t i = 0; i < corners.size(); ++i, along = perpendicular(along)) {
        const Vec2 next = corners[(i + 1) % corners.size()];
        const Vec2 from = corners[i] + along * radius;
        const Vec2 to = next - along * radius;
        const Vec2 onward = perpendicular(along);
        curves.push_back({from, from, to, to});
        curves.push_back({to, next - along * handle, next + onward * handle, next + onward * radius});
    }
}

} // namespace seedreel
