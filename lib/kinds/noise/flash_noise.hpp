#pragma once

#include "core/base/math.hpp"

#include <array>
#include <cstdint>

namespace seedreel {

/// One octave of Flash's `BitmapData.perlinNoise` for grey images: the noise of SVG 1.1's feTurbulence.
class FlashNoise {
public:
    static constexpr std::int64_t max_seed = 2147483646;

    explicit FlashNoise(std::int64_t seed);

    [[nodiscard]] double operator()(Vec2 point) const;

private:
    std::array<Vec2, 256> gradients_{};
    std::array<std::uint8_t, 256> order_{};
};

} // namespace seedreel
