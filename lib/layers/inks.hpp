#pragma once

#include "image/sprite.hpp"
#include "image/turn.hpp"
#include "text/ink.hpp"

namespace seedreel {

/// A line around a shape. Its width is in pixels.
struct Stroke {
    double width = 0;
    Color color;

    /// The sprite over the part in `clip` of this line, which follows `edges`.
    [[nodiscard]] Sprite under(Sprite shape, std::span<const Curve> edges, Rect clip) const;
};

/// The part in `clip` of letters or bars. Those that have no colour take `plain`.
Sprite paint_inks(std::span<const Ink> inks, Color plain, const Turn& turn, const Stroke& stroke, Rect clip);

} // namespace seedreel
