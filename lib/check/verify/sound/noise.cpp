#include "check/verify/sound/noise.hpp"

#include "check/verify/sound/decibels.hpp"
#include "check/verify/sound/limits.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace seedreel {

void NoiseFinder::add_window(double start, double end, double power, int pitch) {
    // Sound below this power, 60 dB under full scale, is inaudible however quiet the tones are.
    constexpr double inaudible = 1e-6;
    // No tone lasts over 0.1 s, and a codec smears it by less than that at each end.
    constexpr double longest_tone = 0.29;
    loudest_ = std::max(loudest_, power);
    static const double faintest = power_ratio(-sound_limits::noise);
    if (power < std::max(loudest_ * faintest, inaudible)) {
        // A burst without a tone is a click, unless it is the end of a tone that the file begins in.
        if (const auto burst = std::exchange(burst_, std::nullopt);
            burst && !burst_has_tone_ && has_had_silence_) {
            note(*burst);
        }
        has_had_silence_ = true;
        return;
    }
    if (!burst_ || pitch != pitch_) {
        pitch_ = pitch;
        pitch_start_ = start;
    }
    burst_has_tone_ = pitch != 0 || (burst_ && burst_has_tone_);
    burst_ = {burst_ ? burst_->start : start, end};
    if (end - pitch_start_ > longest_tone) {
        note({pitch_start_, end});
    }
}

void NoiseFinder::note(Noise noise) {
    // Noise that resumes within this many seconds was only hidden by a tone.
    constexpr double longest_pause = 1.1;
    constexpr std::size_t most = 100;
    if (!found_.empty() && noise.start < found_.back().end + longest_pause) {
        found_.back().end = noise.end;
    } else if (found_.size() < most) {
        found_.push_back(noise);
    }
}

} // namespace seedreel
