#include "render/stages/transition.hpp"

#include "core/base/float_math.hpp"
#include "core/image/image.hpp"
#include "core/system/stopwatch.hpp"

#include <cstring>

namespace seedreel {
namespace {

/// Blends one row of `from` and `to` into `result`. The share of `to` is `first` at the left pixel, grows by
/// `step` with each pixel, and is clamped between 0 and 1. Colours are weighted by their alpha.
SEEDREEL_VECTOR_CODE void mix_row(const Color* __restrict from, const Color* __restrict to, float first,
                                  float step, std::span<Color> result) {
    for (std::size_t x = 0; x < result.size(); ++x) {
        std::uint32_t a = 0;
        std::uint32_t b = 0;
        std::memcpy(&a, from + x, sizeof a);
        std::memcpy(&b, to + x, sizeof b);
        const auto level = [](std::uint32_t pixel, unsigned shift) {
            return static_cast<float>(static_cast<std::int32_t>(pixel >> shift & 255U));
        };
        const auto byte = [](float value, unsigned shift) { return nearest_byte(value) << shift; };
        const float share = saturate(first + step * static_cast<float>(static_cast<int>(x)));
        const float alpha = mix(level(a, 24), level(b, 24), share);
        const float weight = share * level(b, 24) / greatest(alpha, 1e-3F);
        const auto channel = [&](unsigned shift) {
            return byte(mix(level(a, shift), level(b, shift), least(weight, 1)), shift);
        };
        const std::uint32_t pixel =
            alpha >= 0.5F ? channel(0) | channel(8) | channel(16) | byte(alpha, 24) : 0;
        std::memcpy(static_cast<void*>(&result[x]), &pixel, sizeof pixel);
    }
}

} // namespace

Plate<Color> TransitionMixer::operator()(ImageView from, ImageView to, const Shot& shot, double progress) {
    const Stopwatch stopwatch(Phase::compose);
    const Size size = to.size();
    // A wipe's soft edge runs from just outside one corner to just outside the opposite one.
    const Vec2 turn = direction(shot.angle / 360);
    const Vec2 towards{turn.y, -turn.x};
    const double softness = 0.02 * size.short_side();
    const double run = std::abs(towards.x) * size.width + std::abs(towards.y) * size.height + softness;
    const bool wipes = shot.transition == ShotTransition::wipe;
    return output_.repainted({}, size, whole(size), [&](Rect frame, MutableImageView result) {
        for (int y = 0; y < size.height; ++y) {
            const double along = dot(Vec2{0.5, y + 0.5} - to_vector(size) * 0.5, towards);
            const double first =
                wipes ? ((smoothstep(progress) - 0.5) * run - along) / softness + 0.5 : progress;
            mix_row(from.at(0, y), to.at(0, y), static_cast<float>(first),
                    wipes ? static_cast<float>(-towards.x / softness) : 0, result.row(y, frame));
        }
    });
}

} // namespace seedreel
