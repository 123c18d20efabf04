#pragma once

#include "verify/timestamps.hpp"
#include "verify/tone_finder.hpp"

namespace seedreel {

/// Pairs each second that is shown with its tone, and logs those that lead, lag or are missing. Times count
/// from the file's first frame, and `end` is that of its last. Returns the largest offset in seconds, above 0
/// for a lag, if any tone was heard.
std::optional<double> check_sound(std::span<const SecondMark> marks, std::vector<HeardTone> tones, double end,
                                  const Intent& intent, FaultLog& log);

} // namespace seedreel
