#pragma once

#include "image/change_map.hpp"

#include <cstdint>

namespace seedreel {

/// Names one of the frames that a run's renderers have drawn. The default names none.
struct FrameId {
    /// The worker whose renderer drew it. Each counts its own serials.
    std::size_t worker = 0;
    Serial serial = 0;
};

/// A whole drawn picture with straight alpha, and a map of what changed in it. The pixels are in a buffer
/// that is reused once the last holder of the frame lets go.
struct Frame {
    ImageView image;
    ChangeMap changes;
    FrameId id;
    /// Its index in the run's Selection.
    std::int64_t position = 0;
    /// The hash of the simulation that it shows.
    std::uint64_t state = 0;

    /// The areas in which it may differ from an earlier frame. That is all of it, if another worker drew that
    /// one.
    [[nodiscard]] std::vector<Rect> changed_since(FrameId earlier) const {
        return changes.since(earlier.worker == id.worker ? earlier.serial : 0);
    }
};

} // namespace seedreel
