#include "render/inverse_depth.hpp"

#include "core/base/float_math.hpp"

namespace seedreel {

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
        InverseDepth* row = result.at(area.left, y);
        for (std::size_t x = 0; x < width; ++x) {
            row[x].value = greatest(greatest({rows[1][x], rows[1][x + 1], rows[1][x + 2]}),
                                    greatest(rows[0][x + 1], rows[2][x + 1]));
        }
    }
}

} // namespace seedreel
