#pragma once

#include "core/base/hash.hpp"
#include "io/encoder.hpp"
#include "scene/corrections.hpp"

namespace seedreel {

/// Returns the name under which an image file records its pass. The name is empty for the colour pass.
inline std::string stored_name(Pass pass) {
    return pass == Pass::color ? "" : std::string(pass_names[static_cast<std::size_t>(pass)]);
}

/// Returns the metadata that an image file stores about its frame, which is `offset` seconds after frame 0.
inline FrameMetadata metadata_of(const Scene& scene, const Fraction& offset, const Frame& frame,
                                 Pass pass = Pass::color) {
    return {to_toml_file(scene.recipe(offset)), hash_hex(frame.state), stored_name(pass), current_revision};
}

} // namespace seedreel
