#pragma once

// What several sorts of layer do with boxes and sprites.

#include "image/path.hpp"
#include "image/sprite.hpp"
#include "image/turn.hpp"

#include <functional>

namespace seedreel {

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

} // namespace seedreel
