#pragma once

#include "verify/timestamps.hpp"
#include "verify/tone_finder.hpp"

namespace seedreel {

/// In seconds from the file's first frame.
struct SoundSpan {
    double first_sound = 0;
    double last_frame = 0;
};

/// Pairs each second that is shown with its tone, and logs those that lead, lag or are missing. Times count
/// from the file's first frame. Returns the largest offset in seconds, above 0 for a lag, if any tone was
/// heard.
std::optional<double> check_sound(std::span<const SecondMark> marks, std::vector<HeardTone> tones,
                                  SoundSpan span, const Intent& intent, FaultLog& log);

} // namespace seedreel
