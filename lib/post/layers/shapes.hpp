#pragma once

#include "core/image/path.hpp"
#include "core/image/sprite.hpp"
#include "core/image/turn.hpp"
#include "post/layers/layer.hpp"
#include "post/text/font.hpp"

#include <functional>

namespace seedreel {

// What several sorts of layer do with boxes and sprites.

/// The part in `clip` of a box of one colour.
Sprite filled(const RoundedBox& box, Color color, Rect clip);

/// Clears what lies outside a box.
void crop(Sprite& sprite, const RoundedBox& box);

/// Clears all but the left `share` of what lies in `upright` before it is turned.
void wipe(Sprite& sprite, Bounds upright, const Turn& turn, double share);

/// The lines along which a sprite is half opaque, in no order.
std::vector<Curve> edges_of(const Sprite& sprite);

/// Gives the part in `clip` of a picture that is stretched over `bounds`, with `oversampling` as `resampled`
/// takes it.
using MakePicture = std::function<Sprite(Bounds bounds, Rect clip, int oversampling)>;

/// The part in `clip` of such a picture, once it is turned. It is first made upright on a finer grid, so that
/// it stays as sharp at any angle.
Sprite turned_picture(Bounds upright, const Turn& turn, Rect clip, bool is_vector, const MakePicture& make);

/// A spectrum that fills `bounds`. `heights` run from 0 to 1, and `radius` is the corners', in pixels.
std::vector<Ink> bars_of(const Layer& layer, std::span<const float> heights, Bounds bounds, double radius);

/// The part in `clip` of a panel that fills `box`.
Sprite paint_panel(const Layer& layer, const RoundedBox& box, Rect clip);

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
