#pragma once

#include "core/base/float_math.hpp"
#include "core/base/math.hpp"
#include "core/image/color.hpp"
#include "core/image/image.hpp"
#include "core/image/srgb.hpp"

#include <array>
#include <bit>
#include <string_view>
#include <variant>

namespace seedreel {

// The next declarations are for linear light, which may be far above white, and the tone curve that takes it
// to a screen's range.

/// A pixel in linear light, with premultiplied alpha. The colour may be above 1.
struct LinearRgba {
    Float3 color;
    float alpha = 0;
};

/// The tone curve leaves each channel unchanged up to `tone_knee`. It then eases the channel towards 1, which
/// it reaches at an input of `tone_white`.
inline constexpr float tone_knee = 0.7F;
inline constexpr float tone_white = tone_knee + 3 * (1 - tone_knee);

/// Maps linear light of any brightness to the range from 0 to 1. Light above white in one channel spills into
/// the others, as it does on film.
SEEDREEL_INLINE Float3 tone_curve(Float3 light) {
    const float spill = 0.035F * greatest(greatest(light) - tone_white, 0);
    const auto shown = [spill](float channel) {
        const float left = saturate((tone_white - channel - spill) * (1 / (tone_white - tone_knee)));
        return least(channel + spill, 1 - (1 - tone_knee) * left * left * left);
    };
    return {shown(light.x), shown(light.y), shown(light.z)};
}

/// The inverse of the tone curve: for each 8-bit sRGB level, the linear light that is shown as that level.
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

/// Converts linear light from 0 to 1 to an unrounded sRGB level from 0 to 255. The polynomial is accurate to
/// 0.005 of a level.
SEEDREEL_INLINE float srgb_level(float light) {
    const float q = std::sqrt(std::sqrt(saturate(light)));
    const float curved =
        -15.733253F +
        q * (42.160645F + q * (317.217F + q * (-142.53232F + q * (70.194145F - 16.309036F * q))));
    return light < 0.0031308F ? greatest(light, 0) * (255 * 12.92F) : curved;
}

SEEDREEL_INLINE Float3 srgb_levels(Float3 light) {
    return {srgb_level(light.x), srgb_level(light.y), srgb_level(light.z)};
}

// A render pass says what a frame's pixels hold. The passes other than colour are for compositing and for
// training data. Each pass has a different pixel type.

enum class Pass : std::uint8_t { color, id, depth, normal };

inline constexpr std::array<std::string_view, 4> pass_names{"color", "id", "depth", "normal"};

/// A pixel of the id pass, which says which object the pixel shows. Mesa draws it as an opaque colour, so it
/// has a colour's four bytes.
struct Id {
    /// The object's number, or 0 where there is no object.
    std::uint16_t number = 0;
    std::uint16_t blue_and_alpha = 0;

    /// Returns the id for an object's number. Objects count from 1, and their numbers begin again after
    /// 65,535.
    static Id of(std::int64_t object) {
        return {static_cast<std::uint16_t>((object - 1) % 65535 + 1), 0xff00};
    }
    [[nodiscard]] Color as_paint() const { return std::bit_cast<Color>(*this); }
};

/// A pixel of the depth pass: the distance along the camera's forward axis, or 0 where there is nothing.
struct Distance {
    float value = 0;
};

/// The reciprocal of a pixel's distance from the camera, or 0 where there is nothing. Depth of field blurs in
/// proportion to differences in this value.
struct InverseDepth {
    float value = 0;
};

/// A pixel of the normal pass: a unit vector in world space, in octahedral encoding. Two zeros mean that
/// there is no surface.
class Normal {
public:
    Normal() = default;
    explicit Normal(Vec3 unit) {
        const Vec2 flat =
            Vec2{unit.x, unit.y} * (1 / (std::abs(unit.x) + std::abs(unit.y) + std::abs(unit.z)));
        const Vec2 point = unit.z < 0 ? folded(flat) : flat;
        x_ = static_cast<std::uint16_t>(round_to_int(point.x * 32767) + 32768);
        y_ = static_cast<std::uint16_t>(round_to_int(point.y * 32767) + 32768);
    }

    [[nodiscard]] Vec3 vector() const {
        const Vec2 point{(x_ - 32768) / 32767.0, (y_ - 32768) / 32767.0};
        const double z = 1 - std::abs(point.x) - std::abs(point.y);
        const Vec2 flat = z < 0 ? folded(point) : point;
        return x_ == 0 ? Vec3{} : normalized(Vec3{flat.x, flat.y, z});
    }

private:
    /// Folds the octahedron's lower half over its upper half, or back.
    static Vec2 folded(Vec2 point) {
        return {std::copysign(1 - std::abs(point.y), point.x), std::copysign(1 - std::abs(point.x), point.y)};
    }

    std::uint16_t x_ = 0;
    std::uint16_t y_ = 0;
};

/// A variant that holds a `Holder<Pixel>` for the pixel type of any one pass. The alternatives are in the
/// order of the Pass enumeration.
template <template <class> class Holder>
using ForAnyPass = std::variant<Holder<Color>, Holder<Id>, Holder<Distance>, Holder<Normal>>;

} // namespace seedreel
