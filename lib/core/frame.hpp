#pragma once

#include "core/change_map.hpp"
#include "core/patch.hpp"

#include <cstdint>

namespace seedreel {

/// A drawn picture with straight alpha. Its buffer is reused by the one renderer that fills it.
struct Frame {
    Image image;
    /// A frame with no image has this instead: what changed since a frame that its receiver has.
    Patch patch;
    Serial serial = 0;
    ChangeMap changes;
    /// Its place in the list of frames that the run was asked for.
    std::int64_t position = 0;
    /// The hash of the simulation that it shows.
    std::uint64_t state = 0;

    /// Brings 4:2:0 planes that show the frame `shown`, or else 0, up to this one.
    void update(const Planes& planes, Serial shown) const {
        if (image.pixels().empty()) {
            patch.apply(planes);
            return;
        }
        for (const Rect area : changes.since(shown)) {
            to_yuv420(image.at(area.left, area.top), image.size().width, area, planes);
        }
    }
};

} // namespace seedreel
