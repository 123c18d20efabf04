#pragma once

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
    /// The amplitude of the tone's pitch, as a share of full scale.
    double amplitude = 0;
    /// The amplitude of the first few harmonics together, as a share of `amplitude`. Clipping raises it.
    double distortion = 0;
};

/// Finds the stamp's tones in one channel, with a matched filter for each pitch. It goes by a tone's shape,
/// so its loudness does not matter.
class ToneFinder {
public:
    /// Analyses the next block of samples. `time` is the time of its first sample, in seconds.
    void add_samples(std::span<const double> samples, double time, int rate);
    /// Returns the tones that were found, in order. Call it once, after the last samples.
    std::vector<FoundTone> finish();

private:
    /// Sums over some samples: of their squares, and of their products with each pitch's cosine and sine.
    struct Correlation {
        double count = 0;
        double energy = 0;
        std::array<Vec2, tone_pitches.size()> waves{};
    };

    void end_slice(double time);
    /// Returns the amplitude of a frequency in the last `count` samples.
    [[nodiscard]] double amplitude_at(int frequency, std::size_t count) const;

    int rate_ = 0;
    /// The samples of the last `tone_milliseconds`, and perhaps some before them.
    std::vector<double> recent_;
    /// The samples of the current millisecond.
    std::vector<double> slice_;
    /// The number of samples in the current second that came before `slice_`.
    int phase_ = 0;
    /// A table of the cosine and sine of a 1 Hz wave, with one entry for each sample of a second.
    std::vector<Vec2> phasors_;
    /// A sliding window as long as one tone, with the sums for each of its milliseconds.
    std::deque<Correlation> window_;
    /// The best match so far for the tone that is now sounding, and the strength of that match.
    std::optional<std::pair<FoundTone, double>> peak_;
    std::vector<FoundTone> tones_;
};

/// Measures the pitches of the first few tones in one channel by counting their cycles, so that it finds them
/// at any pitch.
class PitchMeter {
public:
    struct Tone {
        /// The time at which the tone begins, in seconds.
        double time = 0;
        /// The tone's pitch in hertz.
        double pitch = 0;
    };

    void add_samples(std::span<const double> samples, double time, int rate);
    /// Returns the tones on the second that have ended so far.
    [[nodiscard]] const std::vector<Tone>& tones() const { return tones_; }

private:
    void end_tone();

    double loudest_ = 0;
    bool is_above_ = false;
    /// The time of the latest sample that was not above zero. A cycle begins there.
    double last_below_zero_ = 0;
    /// The times at which the current tone's first and latest cycles began, and how many have begun.
    double first_cycle_ = 0;
    double last_cycle_ = 0;
    int cycles_ = 0;
    std::vector<Tone> tones_;
};

} // namespace seedreel
