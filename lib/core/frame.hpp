#pragma once

#include "core/change_map.hpp"
#include "core/image.hpp"

#include <cstdint>

namespace seedreel {

/// A drawn picture with straight alpha. Its buffer is reused by the one renderer that fills it.
struct Frame {
    Image image;
    Serial serial = 0;
    ChangeMap changes;
    /// Its place in the list of frames that the run was asked for.
    std::int64_t position = 0;
    /// The hash of the simulation that it shows.
    std::uint64_t state = 0;
};

} // namespace seedreel
