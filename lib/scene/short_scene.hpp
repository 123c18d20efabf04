#pragma once

#include "scene/source.hpp"

namespace seedreel {

/// Returns the document of a scene with its overrides applied, and without any key that could be left out.
/// Throws InputError.
Value short_scene(const Source& source, std::span<const Override> overrides, Kinds kinds, AssetStore assets);

} // namespace seedreel
