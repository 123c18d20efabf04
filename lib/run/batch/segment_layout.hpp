#pragma once

#include "render/selection.hpp"

namespace seedreel {

/// How a video's frames are divided into segments.
struct SegmentLayout {
    /// Chooses segments of about `wanted` frames. For a repeated loop of `loop` frames, every repetition is
    /// divided alike, so that its segments can be shared and copied. A very short loop puts several
    /// repetitions in one segment, of up to `shortest` frames.
    static SegmentLayout choose(std::int64_t frame_count, std::int64_t wanted,
                                std::optional<std::int64_t> loop, std::int64_t shortest);

    std::int64_t frame_count = 1;
    /// The number of frames in a full segment.
    std::int64_t length = 1;
    /// If `period` is not 0, a new segment also begins at each multiple of this many frames. It is set for a
    /// loop that `length` does not divide evenly.
    std::int64_t period = 0;

    /// Returns the index of the segment that holds the frame at `position`.
    [[nodiscard]] std::int64_t index_of(std::int64_t position) const;
    [[nodiscard]] FrameRange frames_of(std::int64_t index) const;
    [[nodiscard]] std::int64_t count() const { return index_of(frame_count - 1) + 1; }
    /// Returns the number of segments in a range of frames. The range must begin at the start of a segment.
    [[nodiscard]] std::int64_t count_in(FrameRange range) const {
        return range.count() > 0 ? index_of(range.end - 1) - index_of(range.first) + 1 : 0;
    }

    friend bool operator==(const SegmentLayout&, const SegmentLayout&) = default;

private:
    /// Returns the number of frames after which the pattern of segment lengths repeats.
    [[nodiscard]] std::int64_t frames_per_cycle() const { return period > 0 ? period : length; }
    [[nodiscard]] std::int64_t segments_per_cycle() const {
        return (frames_per_cycle() + length - 1) / length;
    }
};

} // namespace seedreel
