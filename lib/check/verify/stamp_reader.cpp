// This file finds a stamp in a frame, and decodes the levels of its cells into a code.

#include "check/verify/stamp_reader.hpp"

#include "core/base/vector_code.hpp"
#include "post/stamp/code.hpp"

#include <bit>
#include <numeric>

namespace seedreel {
namespace {

/// A frame's luma, transposed if needed so that x runs along the stamp's rows.
using Luma = ImageOf<std::uint8_t>;

/// The level of each of a stamp's code cells, with black at 0 and white at 1.
using CellLevels = std::array<double, CodeCells().size()>;

/// Returns the mean luma of an area's even rows, of its odd rows, and of all its rows. If it has only one
/// row, the three are equal.
std::array<double, 3> row_levels(const Luma& luma, Rect area) {
    std::array<double, 2> sums{};
    std::array<double, 2> counts{};
    for (int y = area.top; y < area.bottom; ++y) {
        const auto parity = static_cast<std::size_t>(y % 2);
        sums[parity] += std::accumulate(luma.at(area.left, y), luma.at(area.right, y), 0);
        counts[parity] += area.width();
    }
    const double all = (sums[0] + sums[1]) / (counts[0] + counts[1]);
    return area.height() < 2 ? std::array{all, all, all}
                             : std::array{sums[0] / counts[0], sums[1] / counts[1], all};
}

std::array<double, 3> cell_levels(const Luma& luma, const Placement& placement, int column, int row) {
    return row_levels(luma, placement.around({column + 0.5, row + 0.5}, {0.25, 0.25}, luma.area()));
}

/// Measures how far the cells are blended from `code` towards the code of the frame that is `step` away. The
/// cells that are the same in both codes show how far blur and noise move any cell, and that amount is
/// subtracted.
Blend blend_towards(const CellLevels& levels, StampCode code, int step) {
    const CodeCells code_cells = code.cells();
    code.number += step;
    if (code.number < 0 || code.number >= code.source.frame_count) {
        return {};
    }
    const CodeCells differs = code_cells ^ code.cells();
    double sum = 0;
    double squares = 0;
    double others = 0;
    for (std::size_t i = 0; i < levels.size(); ++i) {
        const double pull = code_cells[i] ? 1 - levels[i] : levels[i];
        (differs[i] ? sum : others) += pull;
        squares += differs[i] ? pull * pull : 0;
    }
    const auto count = static_cast<double>(differs.count());
    return {sum / count - others / (static_cast<double>(levels.size()) - count),
            std::sqrt(std::max(squares / count - sum * sum / (count * count), 0.0))};
}

/// Returns whether the cells are nearer to `code` than to the codes of the frames around it, and wrong almost
/// only where one of those would be right. An encoder at a very low bitrate copies some cells from nearby
/// frames.
bool is_nearest_of_its_neighbours(const CodeCells& cells, const StampCode& code) {
    constexpr std::size_t most_borrowed = 14;
    constexpr int reach = 4;
    CodeCells unexplained = cells ^ code.cells();
    const std::size_t wrong = unexplained.count();
    for (StampCode other{std::max<std::int64_t>(code.number - reach, 0), code.source};
         other.number <= std::min(code.number + reach, code.source.frame_count - 1); ++other.number) {
        if (other.number != code.number && (cells ^ other.cells()).count() <= wrong) {
            return false;
        }
        unexplained &= cells ^ other.cells();
    }
    return wrong <= most_borrowed && unexplained.count() <= 1;
}

/// Decodes cell levels into a stamp's code. If the checksum fails, the cells that are nearest to grey are
/// tried both ways (Chase's method).
///
/// A fast encoder may also paint a few whole cells wrongly. The checksum makes any two codes differ in about
/// 17 cells. So the expected code `due` is accepted if it differs in far fewer, or is evenly mixed with the
/// code before it. No other code gets this leeway, because an encoder at a very low bitrate leaves old cells
/// in place, and its frames come to look like earlier ones.
std::optional<StampCode> code_in(const CellLevels& levels, const std::optional<StampCode>& due) {
    constexpr std::size_t most_wrong = 5;
    constexpr std::size_t doubtful = 5;
    if (const Blend blend = due ? blend_towards(levels, *due, -1) : Blend();
        std::abs(blend.share - 0.5) < 0.25 && blend.spread < 0.06) {
        return due;
    }
    CodeCells cells;
    std::vector<std::pair<double, std::size_t>> by_certainty;
    for (std::size_t i = 0; i < levels.size(); ++i) {
        cells[i] = levels[i] > 0.5;
        by_certainty.emplace_back(std::abs(levels[i] - 0.5), i);
    }
    std::ranges::partial_sort(by_certainty, by_certainty.begin() + doubtful);
    const bool is_due =
        due && ((due->cells() ^ cells).count() <= most_wrong || is_nearest_of_its_neighbours(cells, *due));
    // In the order of a Gray code, each try flips one cell.
    for (unsigned attempt = 1; attempt <= 1U << doubtful; ++attempt) {
        if (const auto code = StampCode::read(cells)) {
            return code;
        }
        cells.flip(by_certainty[static_cast<std::size_t>(std::countr_zero(attempt))].second);
    }
    return is_due ? due : std::nullopt;
}

/// Returns the mean luma of every second cell of the stamp's tracks. `first_column` is 0 for the white cells,
/// and 1 for the black ones.
double track_level(const Luma& luma, const Placement& placement, int first_column) {
    double sum = 0;
    int count = 0;
    for (const int row : track_rows) {
        for (int column = first_column; column < code_columns; column += 2, ++count) {
            sum += cell_levels(luma, placement, column, row).back();
        }
    }
    return sum / count;
}

/// Decodes a stamp whose placement is known, or returns nothing if its cells form no valid code. `due` is the
/// code that the frame has if nothing is wrong.
std::optional<FoundStamp> read_cells(const Luma& luma, const Placement& placement,
                                     const std::optional<StampCode>& due) {
    const double black = track_level(luma, placement, 1);
    const double contrast = std::max(track_level(luma, placement, 0) - black, 1.0);
    // These are the cells' levels in the even pixel rows, in the odd rows, and in all rows.
    std::array<CellLevels, 3> levels{};
    int striped = 0;
    for (int i = 0; i < code_columns * code_rows; ++i) {
        const auto cell_luma =
            cell_levels(luma, placement, i % code_columns, first_code_row + i / code_columns);
        for (std::size_t rows = 0; rows < cell_luma.size(); ++rows) {
            levels[rows][static_cast<std::size_t>(i)] = (cell_luma[rows] - black) / contrast;
        }
        striped += std::abs(cell_luma[0] - cell_luma[1]) > 0.6 * contrast ? 1 : 0;
    }

    FoundStamp found{{}, placement, false, {}, {}, contrast};
    std::optional<StampCode> code;
    if (constexpr int fewest_striped = 8; striped >= fewest_striped) {
        const auto even = code_in(levels[0], std::nullopt);
        const auto odd = code_in(levels[1], std::nullopt);
        found.is_combed = even && odd && even->number != odd->number;
        code = !found.is_combed ? std::nullopt : (due && odd->number == due->number ? odd : even);
    }
    code = found.is_combed ? code : code_in(levels[2], due);
    if (!found.is_combed && code) {
        found.blend = std::ranges::max(
            {blend_towards(levels[2], *code, -1), blend_towards(levels[2], *code, 1)}, {}, &Blend::share);
    }
    if (!code) {
        return std::nullopt;
    }
    found.code = *code;
    const auto mark = row_levels(
        luma, placement.around(field_mark.corner + field_mark.size * 0.5, {0.25, 2.5}, luma.area()));
    found.field_mark = {(mark[0] - black) / contrast, (mark[1] - black) / contrast};
    return found;
}

/// Reads the luma of an area of a frame. Both `area` and the result have x along the stamp's rows.
Luma luma_in(const DecodedFrame& frame, Rect area, const Placement& placement) {
    const Rect frame_area = placement.turned(area);
    Luma luma(frame_area);
    for (int y = frame_area.top; y < frame_area.bottom; ++y) {
        frame.read_luma(frame_area.left, y, {luma.at(frame_area.left, y), luma.at(frame_area.right, y)});
    }
    return placement.is_transposed ? transposed(luma) : luma;
}

/// Returns the centroid of the pixels in `area`, weighted by how much brighter than `floor` they are.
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

/// A band of pixel rows that may be one of the stamp's tracks, which are lines of alternating white and black
/// cells.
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

/// Returns the x positions at which a row of luma crosses its middle level, starting with the first crossing
/// from dark to bright.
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
