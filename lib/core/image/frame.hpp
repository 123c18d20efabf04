#pragma once

#include "core/image/pixel_types.hpp"
#include "core/image/plate.hpp"

#include <cstdint>

namespace seedreel {

/// Identifies one of the frames that a run's workers have drawn. The default value identifies no frame.
struct FrameId {
    /// The index of the worker that drew the frame. Each worker counts its serials separately.
    std::size_t worker = 0;
    Serial serial = 0;
};

template <class Pixel> using FramePixels = ImageSpan<const Pixel>;

/// A finished frame of one pass, with a map of what changed in it. The pixels are in a buffer that is reused
/// once the last holder of the frame releases it.
struct Frame {
    ForAnyPass<FramePixels> pixels;
    ChangeMap changes;
    FrameId id;
    /// The frame's index among the frames that the run has selected.
    std::int64_t position = 0;
    /// The hash of the simulation state that the frame shows.
    std::uint64_t state = 0;

    /// Returns the frame's pixels. `Pixel` must be the pixel type of the frame's pass.
    template <class Pixel = Color> [[nodiscard]] FramePixels<Pixel> image() const {
        return std::get<FramePixels<Pixel>>(pixels);
    }

    /// Returns the areas in which this frame may differ from an earlier one. That is the whole frame if
    /// another worker drew the earlier one.
    [[nodiscard]] DirtyRegion changed_since(FrameId earlier) const {
        return changes.since(earlier.worker == id.worker ? earlier.serial : 0);
    }
};

} // namespace seedreel
