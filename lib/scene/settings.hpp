#pragma once

#include "base/fraction.hpp"
#include "base/math.hpp"
#include "image/color.hpp"
#include "image/image.hpp"
#include "params/keys.hpp"

#include <optional>

namespace seedreel {

/// The newest scene format that this program reads.
inline constexpr std::int64_t scene_format = 1;

/// The top-level keys that every kind has.
struct Settings {
    std::int64_t seed = 0;
    Size size{1920, 1080};
    Fraction fps = 30;
    Fraction duration = 10;
    Fraction start = 0;
    bool loop = false;
    /// Without it, the kind chooses.
    std::optional<Color> background;
    bool antialias = true;
    /// After `start`: the moment that a still shows.
    std::optional<Fraction> at;

    Keys keys();

    [[nodiscard]] std::int64_t frame_count() const;
    /// The frame's half width and half height where its short side spans -1 to 1.
    /// The same for every size with this aspect ratio.
    [[nodiscard]] Vec2 half_view() const;
};

} // namespace seedreel
