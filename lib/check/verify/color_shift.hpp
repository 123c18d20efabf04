#pragma once

#include "check/verify/color_theories.hpp"
#include "check/verify/faults.hpp"

namespace seedreel {

/// Finds the theory that best explains the stamp's patches in each frame of one file.
class ColorJudge {
public:
    /// If the pipeline's input was HDR, then any tone curve that keeps the hues is right for SDR.
    explicit ColorJudge(bool was_hdr) : was_hdr_(was_hdr) {}

    std::optional<PictureFault> fault_in(const VideoFrame& frame, const FoundStamp& stamp);

private:
    bool was_hdr_;
    /// The latest frame's tags, and the theories for them.
    std::optional<ColorTags> tags_;
    std::vector<ColorTheory> theories_;
};

} // namespace seedreel
