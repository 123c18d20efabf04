#pragma once

#include "check/verify/stamp_reader.hpp"
#include "core/system/file.hpp"

namespace seedreel {

/// A small copy of the source's picture as one frame shows it. The stamp says where that picture lies, so the
/// thumbnails of two videos line up however they are scaled, padded or turned.
struct Thumbnail {
    /// What is kept for each 2x2 pixels.
    struct Cell {
        /// The chroma in BT.709's YCbCr, around 0.
        std::int8_t blue = 0;
        std::int8_t red = 0;
        /// The mean step in luma between neighbouring pixels of the frame itself, which shows noise.
        std::uint8_t grain = 0;
        /// Whether the frame shows this part of the picture, and is opaque there.
        bool is_known = false;
    };

    /// The side of a tile, in pixels. A thumbnail is a whole number of tiles, about 40 by 22.
    static constexpr int tile_side = 4;

    /// Makes a thumbnail for a source of this size, of which nothing is known.
    explicit Thumbnail(Size source);
    Thumbnail(const DecodedFrame& frame, const FoundStamp& stamp);

    ImageOf<std::uint8_t> luma;
    ImageOf<Cell> cells;
};

/// The thumbnails of all of a video's frames, by source frame number. They are kept in a temporary file, so
/// that memory does not grow with the video's length.
class ThumbnailStore {
public:
    /// Throws a MachineError if no temporary file can be made.
    explicit ThumbnailStore(Size source);

    /// Throws a MachineError if the disk is full.
    void put(std::int64_t number, const Thumbnail& thumbnail);
    /// Returns a frame's thumbnail. Nothing of it is known if none was put.
    [[nodiscard]] Thumbnail get(std::int64_t number) const;

private:
    Size source_;
    Path folder_;
    Descriptor file_;
};

} // namespace seedreel
