#pragma once

#include "check/verify/timestamps.hpp"
#include "core/base/math.hpp"
#include "post/stamp/code.hpp"

#include <deque>
#include <vector>

namespace seedreel {

struct HeardTone {
    /// When it begins.
    double time = 0;
    /// Its index in `tone_pitches`.
    std::size_t pitch = 0;
};

/// Finds the stamp's tones in a sound, with a matched filter for each pitch. It goes by a tone's shape, so
/// its loudness does not matter.
class ToneFinder {
public:
    /// `time` is that of the first sample.
    void hear(std::span<const double> interleaved, double time, SoundFormat format);
    /// The tones in the order of hearing. Call it once, at the end.
    std::vector<HeardTone> finish();

    [[nodiscard]] bool has_heard() const { return rate_ > 0; }

private:
    /// Sums over some samples: of their squares, and of their products with each pitch's cosine and sine.
    struct Correlation {
        double count = 0;
        double energy = 0;
        std::array<Vec2, tone_pitches.size()> waves{};
    };

    void end_slice(double time);

    int rate_ = 0;
    /// The mean of the channels, for the samples in hand.
    std::vector<double> mixed_;
    /// The samples of the millisecond in hand, and how many came before it in this second.
    std::vector<double> slice_;
    int phase_ = 0;
    /// For each sample of a second, the cosine and sine at 1 Hz.
    std::vector<Vec2> circle_;
    /// A tone's length of milliseconds.
    std::deque<Correlation> window_;
    /// The best match of the tone that is sounding, and its strength.
    std::optional<std::pair<HeardTone, double>> peak_;
    std::vector<HeardTone> tones_;
};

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
