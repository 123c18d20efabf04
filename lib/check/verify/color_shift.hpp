#pragma once

#include "check/verify/color_theories.hpp"
#include "check/verify/frame_faults.hpp"

namespace seedreel {

/// Finds colour faults in the frames of one file, by choosing the `ColorTheory` that best explains the
/// stamp's colour patches.
class ColorJudge {
public:
    /// `was_hdr` says that the pipeline's input was HDR. Any tone curve that keeps the hues is then accepted
    /// in an SDR output.
    explicit ColorJudge(bool was_hdr) : was_hdr_(was_hdr) {}

    std::optional<PictureFault> fault_in(const VideoFrame& frame, const FoundStamp& stamp);

private:
    bool was_hdr_;
    /// The latest frame's tags, and the theories for them.
    std::optional<ColorTags> tags_;
    std::vector<ColorTheory> theories_;
};

} // namespace seedreel
