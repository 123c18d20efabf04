#include "kinds/tiled/cut_tiles.hpp"

#include <map>

namespace seedreel {

void cut_tiles_from(Image ground, std::span<const std::string_view> plain_classes, TileMap& map) {
    constexpr int columns = 32;
    const int side = map.tile_size;
    // Squares with the same class and the same pixels become one tile.
    std::map<std::pair<int, std::string>, int> numbers;
    for (auto tile = map.tiles.begin(); const Rect cell : divided(ground.area(), {side, side})) {
        if (int& number = *tile++; number != 0) {
            std::string bytes;
            for (int y = cell.top; y < cell.bottom; ++y) {
                bytes.append(reinterpret_cast<const char*>(ground.at(cell.left, y)),
                             sizeof(Color) * static_cast<std::size_t>(side));
            }
            fill<Color>(cell, transparent, ground);
            const auto [entry, is_new] =
                numbers.try_emplace({number, std::move(bytes)}, std::ssize(numbers) + 1);
            if (is_new) {
                map.tile_classes.emplace_back(plain_classes[static_cast<std::size_t>(number - 1)]);
            }
            number = entry->second;
        }
    }
    map.tileset = Image(
        Size{columns * side, (static_cast<int>(numbers.size()) + columns - 1) / columns * side}, transparent);
    for (const auto& [square, number] : numbers) {
        const ImageView pixels(reinterpret_cast<const Color*>(square.second.data()), {side, side});
        for (int y = 0; y < side; ++y) {
            std::copy_n(pixels.at(0, y), side,
                        map.tileset.at((number - 1) % columns * side, (number - 1) / columns * side + y));
        }
    }
    map.images.push_back({"overhangs", 1, [rest = std::move(ground)] { return rest; }});
}

} // namespace seedreel
