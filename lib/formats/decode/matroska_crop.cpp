#include "formats/decode/matroska_crop.hpp"

#include "system/file_bytes.hpp"

#include <bit>

namespace seedreel {

Rect matroska_crop(const Path& path) {
    // Each element is an id, a length and its contents. The first byte of the first two tells their own
    // lengths.
    constexpr std::uint64_t video = 0xe0;
    constexpr std::array<std::uint64_t, 4> way_in{0x18538067, 0x1654ae6b, 0xae, video};
    constexpr std::uint64_t cluster = 0x1f43b675;
    constexpr std::array<std::pair<std::uint64_t, int Rect::*>, 4> sides{
        {{0x54aa, &Rect::bottom}, {0x54bb, &Rect::top}, {0x54cc, &Rect::left}, {0x54dd, &Rect::right}}};
    FileBytes file(path);
    std::uint64_t at = 0;
    const auto next_number = [&] {
        const auto first = static_cast<std::uint8_t>(file.big_number(at, 1) | 1U);
        const auto bytes = static_cast<std::size_t>(std::countl_zero(first)) + 1;
        return file.big_number((at += bytes) - bytes, bytes);
    };
    Rect crop;
    std::uint64_t end = file.text(0, 4) == "\x1a\x45\xdf\xa3" ? file.size() : 0;
    for (int elements_left = 1000; at < end && elements_left > 0; --elements_left) {
        const std::uint64_t id = next_number();
        const std::uint64_t marked = next_number();
        const std::uint64_t length = marked - std::bit_floor(marked);
        end = id == video ? at + length : (id == cluster ? 0 : end);
        for (const auto& [side_id, side] : sides) {
            if (id == side_id && length <= 8) {
                crop.*side = static_cast<int>(std::min<std::uint64_t>(file.big_number(at, length), max_side));
            }
        }
        at += std::ranges::count(way_in, id) > 0 ? 0 : length;
    }
    return crop;
}

} // namespace seedreel
