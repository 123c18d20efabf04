#pragma once

#include "check/verify/sound/tone_finder.hpp"
#include "check/verify/timestamps.hpp"

namespace seedreel {

/// The times of a file's first audible sample and of its last frame, in seconds from its first frame.
struct SoundSpan {
    double first_sound = 0;
    double last_frame = 0;
};

/// What the tones of one channel show.
struct ToneFaults {
    std::vector<Fault> faults;
    /// The largest offset in seconds, which is positive if the sound lags. There is none if no tone was
    /// found.
    std::optional<double> worst_offset;
};

/// Pairs each second of the source that is shown with its tone. Finds the tones that lead, lag or are
/// missing, and those that are too quiet, are clipped or come at the wrong speed. Times count from the file's
/// first frame.
ToneFaults check_tones(std::span<const SecondMark> marks, std::vector<FoundTone> tones, SoundSpan span,
                       const Intent& intent);

/// Returns a fault if all the tones are too high or too low by one ratio, as when a sample rate is mistaken.
std::optional<Fault> pitch_fault(std::span<const SecondMark> marks, std::span<const PitchMeter::Tone> tones);

} // namespace seedreel
