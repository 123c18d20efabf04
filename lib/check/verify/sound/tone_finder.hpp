#pragma once

#include "check/verify/timestamps.hpp"
#include "core/base/math.hpp"
#include "post/stamp/code.hpp"

#include <deque>
#include <vector>

namespace seedreel {

struct FoundTone {
    /// The time at which the tone begins, in seconds.
    double time = 0;
    /// The index of the tone's pitch in `tone_pitches`.
    std::size_t pitch = 0;
};

/// Finds the stamp's tones in a sound, with a matched filter for each pitch. It goes by a tone's shape, so
/// its loudness does not matter.
class ToneFinder {
public:
    /// Analyses the next block of interleaved samples. `time` is the time of its first sample, in seconds.
    void add_samples(std::span<const double> interleaved, double time, SoundFormat format);
    /// Returns the tones that were found, in order. Call it once, after the last samples.
    std::vector<FoundTone> finish();

    [[nodiscard]] bool has_samples() const { return rate_ > 0; }

private:
    /// Sums over some samples: of their squares, and of their products with each pitch's cosine and sine.
    struct Correlation {
        double count = 0;
        double energy = 0;
        std::array<Vec2, tone_pitches.size()> waves{};
    };

    void end_slice(double time);

    int rate_ = 0;
    /// The current block of samples, mixed down to mono.
    std::vector<double> mixed_;
    /// The samples of the current millisecond.
    std::vector<double> slice_;
    /// The number of samples in the current second that came before `slice_`.
    int phase_ = 0;
    /// A table of the cosine and sine of a 1 Hz wave, with one entry for each sample of a second.
    std::vector<Vec2> circle_;
    /// A sliding window as long as one tone, with the sums for each of its milliseconds.
    std::deque<Correlation> window_;
    /// The best match so far for the tone that is now sounding, and the strength of that match.
    std::optional<std::pair<FoundTone, double>> peak_;
    std::vector<FoundTone> tones_;
};

/// The times of a file's first audible sample and of its last frame, in seconds from its first frame.
struct SoundSpan {
    double first_sound = 0;
    double last_frame = 0;
};

/// Pairs each second of the source that is shown with its tone, and logs the tones that lead, lag or are
/// missing. Times count from the file's first frame. Returns the largest offset in seconds, which is positive
/// if the sound lags, or nothing if no tone was found.
std::optional<double> check_sound(std::span<const SecondMark> marks, std::vector<FoundTone> tones,
                                  SoundSpan span, const Intent& intent, FaultLog& log);

} // namespace seedreel
