#include "verify/stamp_reader.hpp"

#include "base/vector_code.hpp"
#include "verify/stamp_cells.hpp"

#include <numeric>

namespace seedreel {
namespace {

/// `area` and the result have x along the stamp's rows.
Luma luma_in(const DecodedFrame& frame, Rect area, const Placement& placement) {
    const Rect own = placement.turned(area);
    Luma luma(own);
    for (int y = own.top; y < own.bottom; ++y) {
        frame.read_luma(own.left, y, {luma.at(own.left, y), luma.at(own.right, y)});
    }
    return placement.is_transposed ? transposed(luma) : luma;
}

/// The centre of what is brighter than `floor`.
SEEDREEL_VECTOR_CODE Vec2 centroid(const Luma& luma, Rect area, int floor) {
    Vec2 moment;
    double total = 1e-9;
    for (int y = area.top; y < area.bottom; ++y) {
        const std::uint8_t* row = luma.at(area.left, y);
        int sum = 0;
        std::uint32_t row_moment = 0;
        for (int x = 0; x < area.width(); ++x) {
            const int weight = std::max(row[x] - floor, 0);
            sum += weight;
            row_moment += static_cast<std::uint32_t>(weight * x);
        }
        moment = moment + Vec2{static_cast<double>(row_moment), static_cast<double>(sum) * (y - area.top)};
        total += sum;
    }
    return Vec2{area.left + 0.5, area.top + 0.5} + moment * (1 / total);
}

/// Fits the placement to the centres of the tracks' white cells, by least squares.
Placement refined(const Luma& luma, Placement placement) {
    const int floor =
        round_to_int(mix(track_level(luma, placement, 1), track_level(luma, placement, 0), 0.2));
    static_assert(stamp_middle.y == (track_rows[0] + track_rows[1] + 1) / 2.0);
    Vec2 sum;
    Vec2 covariance;
    Vec2 variance;
    int count = 0;
    for (const int row : track_rows) {
        for (int column = 0; column < code_columns; column += 2, ++count) {
            const Vec2 cell{column + 0.5, row + 0.5};
            const Vec2 found = centroid(luma, placement.around(cell, {1, 1}, luma.area()), floor);
            const Vec2 offset = cell - stamp_middle;
            sum = sum + found;
            covariance = covariance + Vec2{found.x * offset.x, found.y * offset.y};
            variance = variance + Vec2{offset.x * offset.x, offset.y * offset.y};
        }
    }
    placement.cell = {covariance.x / variance.x, covariance.y / variance.y};
    placement.origin = placement.origin + sum * (1.0 / count) - placement.at(stamp_middle);
    return placement;
}

std::optional<FoundStamp> read_at(const Luma& luma, const Placement& rough,
                                  const std::optional<StampCode>& due = std::nullopt) {
    return read_cells(luma, refined(luma, rough), due);
}

/// A stretch of rows that may be a track.
struct TrackCandidate {
    double left;
    double right;
    int top;
    int bottom;

    [[nodiscard]] double cell() const { return (right - left) / code_columns; }
    [[nodiscard]] double middle() const { return (top + bottom + 1) / 2.0; }
    [[nodiscard]] bool lines_up_with(const TrackCandidate& other) const {
        return std::abs(left - other.left) + std::abs(right - other.right) < cell();
    }
};

/// Where a row crosses its middle level. The first is from dark to bright.
std::vector<double> edges_in(std::span<const std::uint8_t> row) {
    const auto [darkest, brightest] = std::ranges::minmax(row);
    const double grey = (darkest + brightest) / 2.0 + 0.25;
    std::vector<double> edges;
    for (std::size_t x = 1; x < row.size(); ++x) {
        if ((row[x - 1] > grey) != (row[x] > grey) && (!edges.empty() || row[x] > grey)) {
            edges.push_back(static_cast<double>(x) - 0.5 + (grey - row[x - 1]) / (row[x] - row[x - 1]));
        }
    }
    return edges;
}

std::vector<TrackCandidate> find_tracks(const Luma& luma) {
    constexpr std::size_t most = 64;
    const int step = std::max(luma.area().bottom / 360, 1);
    std::vector<TrackCandidate> tracks;
    for (int y = 0; y < luma.area().bottom; y += step) {
        const std::vector<double> edges = edges_in({luma.at(0, y), luma.at(luma.area().right, y)});
        for (std::size_t first = 0; first + code_columns < edges.size(); first += 2) {
            const TrackCandidate found{edges[first], edges[first + code_columns], y, y};
            const auto is_even = [&, place = 0](double edge) mutable {
                return std::abs(edge - found.left - place++ * found.cell()) < 0.4 * found.cell();
            };
            if (!std::ranges::all_of(std::span(edges).subspan(first, code_columns), is_even)) {
                continue;
            }
            const auto above = std::ranges::find_if(tracks, [&](const TrackCandidate& each) {
                return each.bottom + step == y && each.lines_up_with(found);
            });
            if (above != tracks.end()) {
                above->bottom = y;
            } else if (tracks.size() < most) {
                tracks.push_back(found);
            }
        }
    }
    return tracks;
}

std::optional<FoundStamp> search(const DecodedFrame& frame, bool is_transposed) {
    Placement placement{{}, {}, is_transposed};
    const Luma luma = luma_in(frame, placement.turned(Rect::of(frame.size())), placement);
    const std::vector<TrackCandidate> tracks = find_tracks(luma);
    for (const TrackCandidate& upper : tracks) {
        for (const TrackCandidate& lower : tracks) {
            const double height = (lower.middle() - upper.middle()) / (track_rows[1] - track_rows[0]);
            constexpr double most_stretch = 5;
            if (!upper.lines_up_with(lower) || std::abs(height) * most_stretch < upper.cell() ||
                std::abs(height) > upper.cell() * most_stretch) {
                continue;
            }
            for (const bool is_mirrored : {false, true}) {
                placement.origin = {is_mirrored ? upper.right : upper.left, upper.middle() - height / 2};
                placement.cell = {is_mirrored ? -upper.cell() : upper.cell(), height};
                if (auto found = read_at(luma, refined(luma, placement))) {
                    return found;
                }
            }
        }
    }
    return std::nullopt;
}

} // namespace

Rect Placement::around(Vec2 middle, Vec2 reach, Rect clip) const {
    const auto range = [](double centre, double half, int low, int high) {
        const int first = round_to_int(std::clamp<double>(centre - half, low, high - 1));
        return std::pair{first, round_to_int(std::clamp<double>(centre + half, first + 1, high))};
    };
    const auto [left, right] =
        range(at(middle).x, std::max(std::abs(reach.x * cell.x), 0.5), clip.left, clip.right);
    const auto [top, bottom] =
        range(at(middle).y, std::max(std::abs(reach.y * cell.y), 0.5), clip.top, clip.bottom);
    return {left, top, right, bottom};
}

std::optional<FoundStamp> StampReader::read(const DecodedFrame& frame) {
    std::optional<FoundStamp> found;
    if (last_) {
        const Rect area =
            last_->around(stamp_middle, stamp_middle + Vec2{1.2, 1}, last_->turned(Rect::of(frame.size())));
        found = read_at(luma_in(frame, area, *last_), *last_, due_);
    }
    for (const bool is_transposed : {false, true}) {
        found = found ? found : search(frame, is_transposed);
    }
    if (found) {
        last_ = found->placement;
        due_ = found->code;
    }
    if (due_ && ++due_->number == due_->source.frame_count) {
        due_.reset();
    }
    return found;
}

} // namespace seedreel
