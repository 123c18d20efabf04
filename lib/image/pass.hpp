#pragma once

// A pass is a picture of something other than colour, for compositing and for training data. Each has a type
// of pixel of its own.

#include "base/math.hpp"
#include "image/image.hpp"

#include <array>
#include <bit>
#include <string_view>
#include <variant>

namespace seedreel {

enum class Pass : std::uint8_t { color, id, depth, normal };

inline constexpr std::array<std::string_view, 4> pass_names{"color", "id", "depth", "normal"};

/// Which object a pixel shows. Mesa draws it as an opaque colour, so it has a colour's four bytes.
struct Id {
    /// 0 for none.
    std::uint16_t number = 0;
    std::uint16_t blue_and_alpha = 0;

    /// Objects count from 1, and their numbers begin again after 65,535.
    static Id of(std::int64_t object) {
        return {static_cast<std::uint16_t>((object - 1) % 65535 + 1), 0xff00};
    }
    [[nodiscard]] Color as_paint() const { return std::bit_cast<Color>(*this); }
};

/// Along the camera's forward axis; 0 where there is nothing.
struct Distance {
    float value = 0;
};

/// One over a Distance, and again 0 where there is nothing. A lens blurs in proportion to it.
struct Nearness {
    float value = 0;
};

/// A unit vector in the world, as a point of a flattened octahedron. Two zeros stand for none.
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

/// A `Holder` of any one pass's pixels, in the order of Pass.
template <template <class> class Holder>
using ForAnyPass = std::variant<Holder<Color>, Holder<Id>, Holder<Distance>, Holder<Normal>>;

} // namespace seedreel
