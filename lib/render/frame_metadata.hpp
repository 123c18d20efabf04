#pragma once

#include "base/hash.hpp"
#include "formats/encoder.hpp"
#include "scene/scene.hpp"

namespace seedreel {

/// What a picture of the moment `offset` stores about itself.
inline FrameMetadata metadata_of(const Scene& scene, const Fraction& offset, const Frame& frame) {
    return {to_toml_file(scene.recipe(offset)), hash_hex(frame.state)};
}

} // namespace seedreel
