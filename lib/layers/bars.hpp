#pragma once

#include "layers/layer.hpp"

namespace seedreel {

/// A spectrum that fills `bounds`. `heights` run from 0 to 1, and `radius` is the corners', in pixels.
std::vector<Ink> bars_of(const Layer& layer, std::span<const float> heights, Bounds bounds, double radius);

} // namespace seedreel
