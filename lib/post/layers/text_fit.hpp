#pragma once

// Keeps a text's letters inside the frame.

#include "post/layers/layer.hpp"

namespace seedreel {

/// Lays a layer's text out in `style`. If its letters would then leave the frame, it is wrapped or shrunk to
/// the room around its anchor. That is not done for a layer with a box of its own or an animated place, or
/// where the anchor leaves no room.
TextLayout lay_out_in_frame(const TextBlock& block, const TextStyle& style, const Layer& layer, Size frame);

/// Whether version 1.1.0, which let letters leave the frame, drew this layer differently. It looks at the
/// layer's text, its countdown or each of its cues, with the keys as they are now. The layer's assets must
/// be loaded.
bool text_changed_since_1_1(const Layer& layer, Size frame);

} // namespace seedreel
