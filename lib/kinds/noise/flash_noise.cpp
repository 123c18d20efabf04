#include "kinds/noise/flash_noise.hpp"

#include <cassert>
#include <numeric>

namespace seedreel {

FlashNoise::FlashNoise(std::int64_t seed) {
    assert(seed >= 0 && seed <= max_seed);
    auto draw = [state = std::max<std::int64_t>(seed, 1)]() mutable {
        return state = state * 16807 % (max_seed + 1);
    };
    for (Vec2& gradient : gradients_) {
        const double x = static_cast<double>(draw() % 512 - 256) / 256;
        const double y = static_cast<double>(draw() % 512 - 256) / 256;
        const double size = length(Vec2{x, y});
        gradient = size > 0 ? Vec2{x / size, y / size} : Vec2{};
    }
    // The other three colour channels draw their gradients before the shuffle.
    for (int unused = 0; unused < 3 * 256 * 2; ++unused) {
        draw();
    }
    std::iota(order_.begin(), order_.end(), std::uint8_t{0});
    for (std::size_t i = 255; i > 0; --i) {
        std::swap(order_[i], order_[static_cast<std::size_t>(draw() % 256)]);
    }
}

double FlashNoise::operator()(Vec2 point) const {
    point = point + Vec2{4096, 4096};
    const std::int64_t i = floor_to_long(point.x);
    const std::int64_t j = floor_to_long(point.y);
    const Vec2 offset = point - Vec2{static_cast<double>(i), static_cast<double>(j)};
    const auto corner = [&](int di, int dj) {
        const std::int64_t row = order_[static_cast<std::size_t>((i + di) & 255)] + j + dj;
        const Vec2 gradient = gradients_[order_[static_cast<std::size_t>(row & 255)]];
        return dot(gradient, Vec2{offset.x - di, offset.y - dj});
    };
    const double across = smoothstep(offset.x);
    return mix(mix(corner(0, 0), corner(1, 0), across), mix(corner(0, 1), corner(1, 1), across),
               smoothstep(offset.y));
}

} // namespace seedreel
