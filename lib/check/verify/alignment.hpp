#pragma once

#include "check/compare/video_comparison.hpp"
#include "check/verify/stamp_reader.hpp"

namespace seedreel {

/// Pairs the frames of two videos by their stamps, and scales the second to the first, so that one lost frame
/// does not spoil the scores of all that follow.
class StampAlignment {
public:
    /// `actual` and `comparison` must outlive the alignment. `names` are the paths of the expected and the
    /// actual video, for messages.
    StampAlignment(VideoReader& actual, VideoComparison& comparison, std::array<Path, 2> names)
        : actual_(actual), comparison_(comparison), names_(std::move(names)) {}

    /// Takes the next expected frame, or null after the last. Throws an InputError if a video has no stamps.
    void add(const VideoFrame* expected);

private:
    /// Reads the frame numbers from one video's stamps. A frame whose stamp cannot be read is assumed to
    /// follow the previous one.
    struct Numbering {
        StampReader reader;
        std::int64_t last = -1;
        bool has_stamp = false;

        std::int64_t of(const VideoFrame& frame);
    };

    void read_actual();

    VideoReader& actual_;
    VideoComparison& comparison_;
    std::array<Path, 2> names_;
    std::array<Numbering, 2> numberings_;
    /// The next actual frame that has no partner yet.
    std::optional<VideoFrame> waiting_;
    bool has_begun_ = false;
};

} // namespace seedreel
