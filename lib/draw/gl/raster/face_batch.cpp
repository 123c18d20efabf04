#include "draw/gl/raster/face_batch.hpp"

#include <cstring>

namespace seedreel::gl {
namespace {

/// The number of attribute words of one line.
constexpr std::size_t words_per_line = 16;
static_assert(sizeof(FaceInputs) <= words_per_line * sizeof(Word));

/// A range of values, which is empty until one is added.
struct Extent {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;

    void add(double value) { *this = {std::min(low, value), std::max(high, value)}; }
    [[nodiscard]] double length() const { return high - low; }
};

/// Returns the texels, from 0 up to `count`, that may have a sample in an extent along one axis.
Extent texels_in(Extent extent, int count) {
    // No sample is nearer than this to its texel's border.
    constexpr double inset = 0.125;
    return {static_cast<double>(std::max(ceil_to_int(extent.low - 1 + inset), 0)),
            static_cast<double>(std::min(floor_to_int(extent.high - inset) + 1, count))};
}

/// Returns the direction in which a polygon with three or four corners is longest.
Vec2 long_axis(std::span<const Vec2> corners) {
    const Vec2 first = corners[1] - corners[0] + corners[2] - corners.back();
    const Vec2 second = corners.back() - corners[0] + corners[2] - corners[1];
    return dot(first, first) > dot(second, second) ? first : second;
}

} // namespace

void FaceBatch::start(const TileSpace& space) {
    space_ = space;
    for (Lines& lines : lines_) {
        lines.positions.clear();
    }
}

void FaceBatch::add(std::span<const Vec2> corners, FaceInputs inputs) {
    std::array<Vec2, 4> room;
    std::ranges::transform(corners, room.begin(), [this](Vec2 corner) { return space_.point(corner); });
    const std::span at(room.data(), corners.size());
    const auto shortened = [](Plane edge) {
        return ShortPlane{edge.base, (edge.dx & 0xffff) | edge.dy << 16};
    };
    // A triangle's third edge is its diagonal, so no sample past the diagonal is inside.
    const std::array<Plane, 4> edges = space_.sides_of(at);
    const Word diagonal = space_.side(at[2], at[0]).base;
    inputs.first_depth = space_.plane(inputs.first_depth, 8);
    inputs.second_depth = space_.plane(inputs.second_depth, 8);
    inputs.first_edge = shortened(edges[0]);
    inputs.second_edge = shortened(edges[1]);
    inputs.third_edge = shortened(edges[2]);
    inputs.diagonal_sum = static_cast<Word>(std::int64_t{edges[0].base} + edges[1].base + diagonal);
    inputs.fourth_sum = static_cast<Word>(std::int64_t{edges[2].base} + edges[3].base - diagonal);
    cover(at, inputs);
}

/// Adds lines that cover every texel with a sample in the polygon. In each column of texels, GL draws as many
/// as the line is wide. For a steep line it does so in each row, so x and y are swapped here for a steep
/// face.
void FaceBatch::cover(std::span<const Vec2> corners, const FaceInputs& inputs) {
    const Vec2 axis = long_axis(corners);
    const bool is_steep = std::abs(axis.y) > std::abs(axis.x);
    const auto swapped = [is_steep](Vec2 v) { return is_steep ? Vec2{v.y, v.x} : v; };
    // The slope stays below 1, or GL would take the line for a steep one.
    double slope = std::clamp(swapped(axis).y / swapped(axis).x, -0.99, 0.99);
    const double to_texels = 1.0 / (16 * space_.sampling.pitch);
    Extent columns;
    Extent rows;
    Extent intercepts;
    for (const Vec2 corner : corners) {
        const Vec2 at = swapped(corner) * to_texels;
        columns.add(at.x);
        rows.add(at.y);
        intercepts.add(at.y - slope * at.x);
    }
    const Size canvas = space_.sampling.texels(Rect::of(space_.tile.size())).size();
    columns = texels_in(columns, is_steep ? canvas.height : canvas.width);
    rows = texels_in(rows, is_steep ? canvas.width : canvas.height);
    // This margin is for the rounding of the line's ends.
    constexpr double rounding = 0.03;
    const double margin = space_.support(swapped({-slope, 1})) * to_texels + rounding;
    intercepts = {intercepts.low - margin, intercepts.high + margin};
    if (rows.length() <= intercepts.length()) {
        slope = 0;
        intercepts = rows;
    }
    while (intercepts.length() > 0 && columns.length() > 0) {
        const auto* width = std::lower_bound(widths.begin(), widths.end() - 1, intercepts.length());
        Lines& lines = lines_[static_cast<std::size_t>(width - widths.begin())];
        const std::size_t first_word = lines.positions.size() / 4 * words_per_line;
        // Mesa reads a whole record for the last vertex too, so there is room for one more.
        lines.attributes.resize(std::max(lines.attributes.size(), first_word + 2 * words_per_line));
        std::memcpy(&lines.attributes[first_word], &inputs, sizeof inputs);
        // GL leaves out the column in which a line ends, so the line goes a little into the next.
        for (const double x : {columns.low, columns.high + 0.25}) {
            const Vec2 end = swapped({x, intercepts.low + *width / 2.0 + slope * x}) * 256;
            lines.positions.push_back(word(end.x));
            lines.positions.push_back(word(end.y));
        }
        // The next line overlaps this one, so that rounding leaves no gap.
        intercepts.low += *width < intercepts.length() ? *width - 1 : *width;
    }
}

std::vector<Vertices> FaceBatch::vertices() const {
    std::vector<Vertices> all;
    for (std::size_t i = 0; i < widths.size(); ++i) {
        if (const std::size_t count = lines_[i].positions.size() / 4; count > 0) {
            all.push_back({lines_[i].positions,
                           std::span(lines_[i].attributes).first((count + 1) * words_per_line),
                           {},
                           widths[i]});
        }
    }
    return all;
}

} // namespace seedreel::gl
