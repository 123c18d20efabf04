#pragma once

#include "draw/geometry/geometry.hpp"

#include <string>

namespace seedreel {

/// Returns the bytes of a binary glTF file with the solids and the camera of `geometry`, which must have a
/// Space. Each body is a node, named `noun` and its id. Throws an InputError if the meshes are too large.
std::string glb_of(const Geometry& geometry, const std::string& noun);

} // namespace seedreel
