#pragma once

#include "image/sprite.hpp"
#include "layers/layer.hpp"

namespace seedreel {

/// The part in `clip` of a spectrum that fills `bounds`. `heights` run from 0 to 1, and `radius` is the
/// corners', in pixels.
Sprite paint_bars(const Layer& layer, std::span<const float> heights, Bounds bounds, double radius,
                  Rect clip);

} // namespace seedreel
