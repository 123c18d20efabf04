#pragma once

#include <cstdint>

namespace seedreel {

/// From -0.5 to 0.5, to add to a level before it is rounded. It is the R2 sequence over the pixels, whose
/// neighbouring values differ as much as they can, so it shows no grain.
inline float dither_at(int x, int y) {
    const std::uint32_t phase =
        static_cast<std::uint32_t>(x) * 0xc13fa9a9U + static_cast<std::uint32_t>(y) * 0x91e10da5U;
    return static_cast<float>(static_cast<std::int32_t>(phase >> 8U)) * 0x1p-24F - 0.5F;
}

} // namespace seedreel
