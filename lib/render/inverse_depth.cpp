#include "render/inverse_depth.hpp"

#include "core/base/float_math.hpp"

namespace seedreel {
namespace {

/// Writes the nearest inverse depth among each pixel of a row and its four neighbours. The three rows that it
/// reads have one more pixel at both ends.
SEEDREEL_VECTOR_CODE void take_nearest(const float* __restrict above, const float* __restrict row,
                                       const float* __restrict below, std::span<InverseDepth> results) {
    for (std::size_t x = 0; x < results.size(); ++x) {
        results[x].value = greatest(greatest(greatest(row[x], row[x + 1]), row[x + 2]),
                                    greatest(above[x + 1], below[x + 1]));
    }
}

} // namespace

void add_backdrop(const Space& space, ImageSpan<const InverseDepth> solids, Rect area,
                  ImageSpan<InverseDepth> result) {
    compute(area, result, [&](int x, int y) {
        return InverseDepth{static_cast<float>(inverse_depth_at(space, solids, x, y))};
    });
}

void find_inverse_depth(ImageSpan<const Id> ids, std::span<const float> inverse_depth_by_id, Rect area,
                        ImageSpan<InverseDepth> result) {
    const auto width = static_cast<std::size_t>(area.width());
    const Rect source = area.grown(1).within(Rect::of(ids.size()));
    // These buffers hold the rows above, at and below the current row, with one more pixel at both ends. That
    // pixel stays 0 beyond the frame's side, and a row beyond the frame repeats the nearest one.
    std::array<std::vector<float>, 3> rows;
    rows.fill(std::vector<float>(width + 2));
    const auto look_up = [&](int y) {
        std::ranges::rotate(rows, rows.begin() + 1);
        std::ranges::transform(ids.row(std::clamp(y, source.top, source.bottom - 1), source),
                               rows[2].begin() + (source.left - area.left + 1),
                               [&](Id id) { return inverse_depth_by_id[id.number]; });
    };
    look_up(area.top - 1);
    look_up(area.top);
    for (int y = area.top; y < area.bottom; ++y) {
        look_up(y + 1);
        take_nearest(rows[0].data(), rows[1].data(), rows[2].data(), result.row(y, area));
    }
}

} // namespace seedreel
