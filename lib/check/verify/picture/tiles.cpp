#include "check/verify/picture/tiles.hpp"

#include <utility>

namespace seedreel {
namespace {

constexpr int tile_side = Thumbnail::tile_side;
constexpr int tile_cells = tile_side / 2;

Size tiles_in(const Thumbnail& thumbnail) {
    return {thumbnail.luma.size().width / tile_side, thumbnail.luma.size().height / tile_side};
}

int squared_difference(int a, int b) { return (a - b) * (a - b); }

int chroma_distance2(Thumbnail::Cell a, Thumbnail::Cell b) {
    return squared_difference(a.blue, b.blue) + squared_difference(a.red, b.red);
}

/// Returns the root of the mean of `value(x, y)` over a square of `Side` pixels or cells.
template <int Side, class Value> float root_mean(int column, int row, const Value& value) {
    int sum = 0;
    for (int y = 0; y < Side; ++y) {
        for (int x = 0; x < Side; ++x) {
            sum += value(column * Side + x, row * Side + y);
        }
    }
    return std::sqrt(static_cast<float>(sum) / (Side * Side));
}

} // namespace

ImageOf<TileDifference> differences_between(const Thumbnail& a, const Thumbnail& b) {
    ImageOf<TileDifference> tiles(tiles_in(a));
    compute<TileDifference>(tiles.area(), tiles, [&](int column, int row) {
        const auto is_unknown = [&](int x, int y) {
            return a.cells.at(x, y)->is_known && b.cells.at(x, y)->is_known ? 0 : 1;
        };
        return TileDifference{root_mean<tile_cells>(column, row, is_unknown) == 0,
                              root_mean<tile_side>(column, row,
                                                   [&](int x, int y) {
                                                       return squared_difference(*a.luma.at(x, y),
                                                                                 *b.luma.at(x, y));
                                                   }),
                              root_mean<tile_cells>(column, row, [&](int x, int y) {
                                  return chroma_distance2(*a.cells.at(x, y), *b.cells.at(x, y));
                              })};
    });
    return tiles;
}

ImageOf<TileDetail> detail_of(const Thumbnail& thumbnail) {
    const auto& luma = thumbnail.luma;
    const auto& cells = thumbnail.cells;
    ImageOf<TileDetail> tiles(tiles_in(thumbnail));
    compute<TileDetail>(tiles.area(), tiles, [&](int column, int row) {
        const auto luma_steps = [&](int x, int y) {
            return squared_difference(*luma.at(x, y), *luma.at(std::max(x - 1, 0), y)) +
                   squared_difference(*luma.at(x, y), *luma.at(x, std::max(y - 1, 0)));
        };
        const auto chroma_steps = [&](int x, int y) {
            return chroma_distance2(*cells.at(x, y), *cells.at(std::max(x - 1, 0), y)) +
                   chroma_distance2(*cells.at(x, y), *cells.at(x, std::max(y - 1, 0)));
        };
        const auto grain = [&](int x, int y) {
            return cells.at(tile_cells * column + x, tile_cells * row + y)->grain;
        };
        const auto [least, greatest] = std::minmax({grain(0, 0), grain(1, 0), grain(0, 1), grain(1, 1)});
        return TileDetail{root_mean<tile_side>(column, row, luma_steps),
                          root_mean<tile_cells>(column, row, chroma_steps), static_cast<float>(least),
                          static_cast<float>(greatest)};
    });
    return tiles;
}

std::vector<std::vector<Rect>> connected_tiles(ImageOf<std::uint8_t> marks) {
    std::vector<std::vector<Rect>> sets;
    const auto take_marked = [&marks](Rect area, std::vector<Rect>& set) {
        for (const Rect tile : divided(area.within(marks.area()), {1, 1})) {
            if (std::exchange(*marks.at(tile.left, tile.top), 0) != 0) {
                set.push_back(tile);
            }
        }
    };
    for (const Rect first : divided(marks.area(), {1, 1})) {
        if (*marks.at(first.left, first.top) == 0) {
            continue;
        }
        std::vector<Rect>& set = sets.emplace_back();
        take_marked(first, set);
        for (std::size_t i = 0; i < set.size(); ++i) {
            take_marked(set[i].grown(2), set);
        }
    }
    return sets;
}

} // namespace seedreel
