#pragma once

#include <optional>
#include <vector>

namespace seedreel {

/// Finds the times at which a channel that should have only a stamp's tones has some other sound.
class NoiseFinder {
public:
    /// A stretch of noise. Its times are in seconds.
    struct Noise {
        double start = 0;
        double end = 0;
    };

    /// Takes the channel's next window of samples, which runs from `start` to `end`. `power` is its mean
    /// square. `pitch` is the stamp's pitch that most of it has, or 0 if there is none.
    void add_window(double start, double end, double power, int pitch);

    /// Returns the first few stretches of noise.
    [[nodiscard]] const std::vector<Noise>& found() const { return found_; }

private:
    void note(Noise noise);

    double loudest_ = 0;
    /// The windows since the last silent one, and whether any of them had one of the stamp's pitches.
    std::optional<Noise> burst_;
    bool burst_has_tone_ = false;
    bool has_had_silence_ = false;
    /// The pitch of the latest window, and the time since which the windows have had it.
    int pitch_ = 0;
    double pitch_start_ = 0;
    std::vector<Noise> found_;
};

} // namespace seedreel
