#pragma once

#include "core/image/pixel_types.hpp"
#include "core/image/plate.hpp"

#include <cstdint>

namespace seedreel {

/// Names one of the frames that a run's workers have drawn. The default names none.
struct FrameId {
    /// Each worker counts its own serials.
    std::size_t worker = 0;
    Serial serial = 0;
};

template <class Pixel> using FramePixels = ImageSpan<const Pixel>;

/// A whole drawn picture of one pass, and a map of what changed in it. The pixels are in a buffer that is
/// reused once the last holder of the frame lets go.
struct Frame {
    ForAnyPass<FramePixels> pixels;
    ChangeMap changes;
    FrameId id;
    /// Its index in the run's Selection.
    std::int64_t position = 0;
    /// The hash of the simulation that it shows.
    std::uint64_t state = 0;

    /// The frame must be of the pass that has this type of pixel.
    template <class Pixel = Color> [[nodiscard]] FramePixels<Pixel> image() const {
        return std::get<FramePixels<Pixel>>(pixels);
    }

    /// The areas in which it may differ from an earlier frame. That is all of it, if another worker drew that
    /// one.
    [[nodiscard]] DirtyRegion changed_since(FrameId earlier) const {
        return changes.since(earlier.worker == id.worker ? earlier.serial : 0);
    }
};

} // namespace seedreel
