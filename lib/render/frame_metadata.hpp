#pragma once

#include "core/base/hash.hpp"
#include "io/encoder.hpp"
#include "scene/corrections.hpp"

namespace seedreel {

inline std::string stored_name(Pass pass) {
    return pass == Pass::color ? "" : std::string(pass_names[static_cast<std::size_t>(pass)]);
}

/// What a picture of the moment `offset` stores about itself.
inline FrameMetadata metadata_of(const Scene& scene, const Fraction& offset, const Frame& frame,
                                 Pass pass = Pass::color) {
    return {to_toml_file(scene.recipe(offset)), hash_hex(frame.state), stored_name(pass), current_revision};
}

} // namespace seedreel
