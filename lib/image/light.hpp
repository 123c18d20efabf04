#pragma once

// Linear light, which may be far above white, and the tone curve that takes it to a screen's range.

#include "base/float_math.hpp"
#include "image/color.hpp"
#include "image/srgb.hpp"

namespace seedreel {

/// A pixel's light, premultiplied.
struct Light {
    Float3 color;
    float alpha = 0;
};

/// The curve leaves each channel alone up to the knee, and then eases it to 1, which it reaches at white.
inline constexpr float tone_knee = 0.7F;
inline constexpr float tone_white = tone_knee + 3 * (1 - tone_knee);

/// From any light to 0 to 1. What is past white in one channel spills into the others, as it does on film.
SEEDREEL_INLINE Float3 tone_curve(Float3 light) {
    const float spill = 0.035F * greatest(greatest(light) - tone_white, 0);
    const auto shown = [spill](float own) {
        const float left = unit_clamp((tone_white - own - spill) * (1 / (tone_white - tone_knee)));
        return least(own + spill, 1 - (1 - tone_knee) * left * left * left);
    };
    return {shown(light.x), shown(light.y), shown(light.z)};
}

/// The light that the curve takes to each of sRGB's levels.
inline constexpr auto light_for_level = [] {
    std::array<float, 256> table{};
    for (std::size_t level = 0; level < table.size(); ++level) {
        const double shown = light_of(static_cast<std::uint8_t>(level));
        const double left = level < 255 ? nth_root((1 - shown) / (1 - double{tone_knee}), 3) : 0;
        table[level] =
            static_cast<float>(shown <= tone_knee ? shown : tone_white - left * (tone_white - tone_knee));
    }
    return table;
}();

SEEDREEL_INLINE Float3 light_for(Color color) {
    return {light_for_level[color.r], light_for_level[color.g], light_for_level[color.b]};
}

/// sRGB's level for light from 0 to 1, before it is rounded. The polynomial is within 0.005 of a level.
SEEDREEL_INLINE float srgb_level(float light) {
    const float q = std::sqrt(std::sqrt(unit_clamp(light)));
    const float curved =
        -15.733253F +
        q * (42.160645F + q * (317.217F + q * (-142.53232F + q * (70.194145F - 16.309036F * q))));
    return light < 0.0031308F ? greatest(light, 0) * (255 * 12.92F) : curved;
}

SEEDREEL_INLINE Float3 srgb_levels(Float3 light) {
    return {srgb_level(light.x), srgb_level(light.y), srgb_level(light.z)};
}

} // namespace seedreel
