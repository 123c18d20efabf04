#pragma once

// These functions keep a text layer's letters inside the frame.

#include "post/layers/layer.hpp"

namespace seedreel {

/// Lays out a layer's text in `style`. If the letters would leave the frame, the text is wrapped or shrunk to
/// fit the room around its anchor. It is not fitted if the layer sets a `box` other than the default, if its
/// place is animated, or if the anchor leaves no room.
TextLayout lay_out_in_frame(const TextBlock& block, const TextStyle& style, const Layer& layer, Size frame);

/// Returns whether a layer's text is so near the frame's edge that fitting it takes more than half its size.
/// A forgotten `anchor` is the usual cause. The layer's assets must be loaded.
bool is_squeezed_by_edge(const Layer& layer, Size frame);

/// Returns whether version 1.1.0, which let letters leave the frame, drew this layer differently. The check
/// covers the layer's text, its countdown or each of its cues, with the keys' current values. The layer's
/// assets must be loaded.
bool text_changed_since_1_1(const Layer& layer, Size frame);

} // namespace seedreel
