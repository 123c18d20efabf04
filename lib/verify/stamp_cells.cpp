#include "verify/stamp_cells.hpp"

#include "stamp/layout.hpp"

#include <bit>
#include <numeric>

namespace seedreel {
namespace {

/// Each cell's level, with black at 0 and white at 1.
using CellLevels = std::array<double, CodeCells().size()>;

/// The mean level of an area's even rows, of its odd ones, and of all. With one row, they are the same.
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

/// Towards the code of the frame that is `step` away. The cells that are the same in both show how far blur
/// and noise take any cell, and that is not counted.
Blend blend_towards(const CellLevels& levels, StampCode code, int step) {
    const CodeCells own = code.cells();
    code.number += step;
    if (code.number < 0 || code.number >= code.source.frame_count) {
        return {};
    }
    const CodeCells differs = own ^ code.cells();
    double sum = 0;
    double squares = 0;
    double others = 0;
    for (std::size_t i = 0; i < levels.size(); ++i) {
        const double pull = own[i] ? 1 - levels[i] : levels[i];
        (differs[i] ? sum : others) += pull;
        squares += differs[i] ? pull * pull : 0;
    }
    const auto count = static_cast<double>(differs.count());
    return {sum / count - others / (static_cast<double>(levels.size()) - count),
            std::sqrt(std::max(squares / count - sum * sum / (count * count), 0.0))};
}

/// A starved encoder takes some cells from the frames around. So this says whether the cells are nearer to
/// the code than to any of those, and wrong only where one of those would be right.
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

/// If the checksum fails, the cells that are nearest to grey are tried both ways (Chase's method).
///
/// A quick encoder may also paint a few whole cells wrongly. The checksum makes any two codes differ in about
/// 17, so the `due` one is taken if it differs in far fewer, or is evenly mixed with the one before. No other
/// is: a starved encoder leaves old cells in place, and its frames come to look like earlier ones.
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

} // namespace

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

std::optional<FoundStamp> read_cells(const Luma& luma, const Placement& placement,
                                     const std::optional<StampCode>& due) {
    const double black = track_level(luma, placement, 1);
    const double contrast = std::max(track_level(luma, placement, 0) - black, 1.0);
    // Of the even rows, of the odd ones, and of all.
    std::array<CellLevels, 3> levels{};
    int striped = 0;
    for (int i = 0; i < code_columns * code_rows; ++i) {
        const auto own = cell_levels(luma, placement, i % code_columns, first_code_row + i / code_columns);
        for (std::size_t rows = 0; rows < own.size(); ++rows) {
            levels[rows][static_cast<std::size_t>(i)] = (own[rows] - black) / contrast;
        }
        striped += std::abs(own[0] - own[1]) > 0.6 * contrast ? 1 : 0;
    }

    FoundStamp found{{}, placement, false, {}, {}};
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

} // namespace seedreel
