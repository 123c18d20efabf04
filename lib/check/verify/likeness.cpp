#include "check/verify/likeness.hpp"

#include "post/stamp/code.hpp"

#include <numeric>

namespace seedreel {

Fingerprint::Fingerprint(const DecodedFrame& frame, const FoundStamp& stamp) {
    const Placement& placement = stamp.placement;
    const Rect whole = placement.turned(Rect::of(frame.size()));
    const Vec2 half = half_frame_in_cells(stamp.code.source.size);
    const Vec2 reach{half.x / columns, half.y / rows};
    const Vec2 plate_middle = stamp_plate.corner + stamp_plate.size * 0.5;
    std::vector<std::uint8_t> line;
    for (int i = 0; i < columns * rows; ++i) {
        const int row = i / columns;
        const Vec2 middle =
            stamp_middle - half + Vec2{(2 * (i % columns) + 1) * reach.x, (2 * row + 1) * reach.y};
        const bool is_on_plate =
            std::abs(middle.x - plate_middle.x) < stamp_plate.size.x / 2 + reach.x + 0.5 &&
            std::abs(middle.y - plate_middle.y) < stamp_plate.size.y / 2 + reach.y + 0.5;
        const bool is_on_corner = std::abs(middle.x - stamp_middle.x) > half.x - 2 - reach.x &&
                                  std::abs(middle.y - stamp_middle.y) > half.y - 2 - reach.y;
        const Vec2 pixel = placement.at(middle);
        std::uint8_t& level = levels_[static_cast<std::size_t>(i)] = unknown;
        if (is_on_plate || is_on_corner || !whole.holds(floor_to_int(pixel.x), floor_to_int(pixel.y))) {
            continue;
        }
        const Rect area = placement.turned(placement.around(middle, reach, whole));
        line.resize(static_cast<std::size_t>(area.width()));
        int sum = 0;
        int count = 0;
        for (int y = area.top; y < area.bottom; y += area.height() / 12 + 1, count += area.width()) {
            frame.read_luma(area.left, y, line);
            sum += std::accumulate(line.begin(), line.end(), 0);
        }
        level = static_cast<std::uint8_t>(std::min((sum + count / 2) / count, unknown - 1));
    }
}

/// The test correlates the differences between neighbouring cells, so that a smooth area that both frames
/// have, such as a sky, counts for little.
std::optional<PictureFault> Fingerprint::fault_against(const Fingerprint& input) const {
    Vec2 energy;
    double product = 0;
    double count = 0;
    for (std::size_t i = 0; i + 1 < levels_.size(); ++i) {
        if ((i + 1) % columns != 0 &&
            std::max({levels_[i], levels_[i + 1], input.levels_[i], input.levels_[i + 1]}) != unknown) {
            const Vec2 step{static_cast<double>(levels_[i + 1] - levels_[i]),
                            static_cast<double>(input.levels_[i + 1] - input.levels_[i])};
            energy = energy + Vec2{step.x * step.x, step.y * step.y};
            product += step.x * step.y;
            ++count;
        }
    }
    // An encoder's noise gives steps of a level or so. If neither frame has larger steps, they cannot be told
    // apart, and they count as alike.
    const double noise = 2 * count + 1;
    const double correlation = (product + noise) / std::sqrt((energy.x + noise) * (energy.y + noise));
    if (correlation > 0.5) {
        return std::nullopt;
    }
    return PictureFault{FaultKind::foreign,
                        "from another video: they have the source's stamp, but not its picture",
                        correlation < 0.25};
}

} // namespace seedreel
