#pragma once

#include "image/sprite.hpp"
#include "layers/layer.hpp"

namespace seedreel {

/// The part in `clip` of a panel that fills `bounds`. The corners' `radius` is in pixels.
Sprite paint_panel(const Layer& layer, Bounds bounds, double radius, Rect clip);

} // namespace seedreel
