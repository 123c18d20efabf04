#pragma once

#include "params/value.hpp"

namespace seedreel {

/// Takes each layer that is set to false out of a scene's document, with all that refers to it: its
/// keyframes, reactions and columns, and its name where pipes avoid or fill it.
void remove_false_layers(Value& root);

} // namespace seedreel
