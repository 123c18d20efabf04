#pragma once

#include "params/document.hpp"
#include "scene/scene.hpp"

namespace seedreel {

/// Reads a document after applying `edits` to it. Throws one InputError with all that is wrong.
/// Keys that the scene's other keys make useless are added to `warnings`.
Scene load_scene(Value root, std::span<const Edit> edits, Kinds kinds, Diagnostics& warnings);

/// Throws an InputError if the document has a newer format than this program reads.
void check_format(const Value& root);

} // namespace seedreel
