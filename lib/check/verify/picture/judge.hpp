#pragma once

#include "check/verify/frame_faults.hpp"
#include "check/verify/picture/thumbnail.hpp"

namespace seedreel {

/// What a file's pictures are compared with.
struct PictureReference {
    const ThumbnailStore& thumbnails;
    /// The names of the primaries and the transfer function of the pipeline's input.
    Words color_system;
    bool is_interlaced = false;
};

/// Returns the names of a frame's primaries and transfer function.
Words color_system_of(const DecodedFrame& frame);

/// Compares each frame's whole picture with that of the source frame which it shows.
class PictureJudge {
public:
    /// `ignored` has the areas to leave out, in the source's pixels.
    PictureJudge(PictureReference reference, std::vector<Rect> ignored)
        : reference_(std::move(reference)), ignored_(std::move(ignored)) {}

    /// Returns a `picture` or `foreign` fault if the frame has one. `is_recolored` says that the stamp's
    /// colours have changed, which is not counted again here.
    std::optional<PictureFault> fault_in(const DecodedFrame& frame, const FoundStamp& stamp,
                                         bool is_recolored);

private:
    struct Thumbnails {
        Thumbnail source;
        Thumbnail result;
    };

    /// Returns a source frame's thumbnail, in which the ignored areas are not known.
    [[nodiscard]] Thumbnail source_thumbnail(std::int64_t number, Size source) const;

    PictureReference reference_;
    std::vector<Rect> ignored_;
    /// The previous frame's thumbnails, which show whether an area is frozen.
    std::optional<Thumbnails> previous_;
};

} // namespace seedreel
