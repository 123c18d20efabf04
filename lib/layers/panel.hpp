#pragma once

#include "image/sprite.hpp"
#include "image/turn.hpp"
#include "layers/layer.hpp"

namespace seedreel {

/// The part in `clip` of a panel that fills `box`.
Sprite paint_panel(const Layer& layer, const RoundedBox& box, Rect clip);

} // namespace seedreel
