#pragma once

// These functions place layers against each other, by the keys `below`, `above`, `left_of` and `right_of`.

#include "post/layers/layer.hpp"

namespace seedreel {

/// Returns the indices of the layers, each after those that it is placed against. Throws an InputError for an
/// unknown name or a cycle. `place_of` gives the location of a dotted key, for that error.
std::vector<std::size_t> layout_order(const Layers& layers,
                                      const std::function<std::string(const std::string&)>& place_of = {});

/// Returns whether the place of the layer `follower` depends on the layer `leader`, directly or through
/// others. There must be no cycle.
bool depends_on(const Layers& layers, const std::string& follower, const std::string& leader);

/// Returns a layer with the position and the anchor that put it against its neighbours. `bounds_of` gives a
/// neighbour's bounds in pixels.
Layer placed_by_neighbours(Layer layer, Size frame,
                           const std::function<Bounds(const std::string&)>& bounds_of);

/// Returns a layer as it is placed before any keyframes, in a frame of any size. The layers' assets must be
/// loaded.
Layer placed_at_rest(const Layers& layers, const std::string& name, Size frame, Size scene_size);

} // namespace seedreel
