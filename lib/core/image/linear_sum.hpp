#pragma once

#include "core/image/srgb.hpp"

#include <vector>

namespace seedreel {

/// The linear light of white, and of each sRGB level, as the integers that a LinearSum adds.
inline constexpr std::uint32_t full_light = 65535;
inline constexpr auto whole_light_of = [] {
    std::array<std::uint32_t, 256> table{};
    for (std::size_t level = 0; level < table.size(); ++level) {
        table[level] =
            static_cast<std::uint32_t>(2 * light_of(static_cast<std::uint8_t>(level)) * full_light + 1) / 2;
    }
    return table;
}();

/// A sum of up to 256 colours in linear light, each weighted by its alpha. It uses integers alone.
class LinearSum {
public:
    using Levels = std::vector<std::uint8_t>;

    /// Returns the table that `mean` needs, which has the sRGB level of each amount of light. A loop fetches
    /// it once.
    static const Levels& levels();

    void add(Color color) {
        sums_[0] += whole_light_of[color.r] * color.a;
        sums_[1] += whole_light_of[color.g] * color.a;
        sums_[2] += whole_light_of[color.b] * color.a;
        sums_[3] += color.a;
    }

    /// Returns the mean of the `count` colours that were added.
    [[nodiscard]] Color mean(std::uint32_t count, const Levels& level_by_light) const {
        const std::uint32_t weight = sums_[3];
        const auto level = [&](std::size_t channel) {
            return level_by_light[(sums_[channel] + weight / 2) / weight];
        };
        const auto alpha = static_cast<std::uint8_t>((weight + count / 2) / count);
        return alpha > 0 ? Color{level(0), level(1), level(2), alpha} : transparent;
    }

private:
    /// The sums of red, green, blue and alpha.
    std::array<std::uint32_t, 4> sums_{};
};

} // namespace seedreel
