#pragma once

#include "check/verify/sound/scan.hpp"
#include "check/verify/sound/tone_faults.hpp"

namespace seedreel {

/// What a sound track is judged against.
struct SoundReference {
    const Intent& intent;
    std::span<const SecondMark> marks;
    /// The first frame's timestamp, and the place of the last frame.
    double start = 0;
    Place last_frame;
    /// The frames in a second of the file.
    double rate = 1;
    bool has_tones = true;
    /// The sound of the pipeline's input, or null if that is not known or has none.
    const SoundScan* source = nullptr;
    /// By how many seconds the input's sound outlasts its picture.
    double source_overrun = 0;
};

struct SoundVerdict {
    std::vector<Fault> faults;
    /// The largest offset of any channel, in seconds. If there is none, `why_no_offset` says why.
    std::optional<double> offset;
    std::string why_no_offset;
    /// By how many seconds the sound outlasts the picture.
    double overrun = 0;
};

/// Listens to one sound track, and then finds its faults. Each channel is timed by itself.
class TrackJudge {
public:
    void add_samples(std::span<const double> samples, double time, SoundFormat format);
    [[nodiscard]] bool has_samples() const { return !channels_.empty(); }
    [[nodiscard]] const SoundScan& scan() const { return scan_; }

    /// Returns the track's faults. Call it once, after the last samples, and only if there were any.
    SoundVerdict finish(const SoundReference& reference);

private:
    struct Channel {
        ToneFinder tones;
        PitchMeter pitches;
    };

    /// Returns the faults of a channel that should have the stamp's tones.
    ToneFaults judge_channel(std::size_t index, const SoundReference& reference);
    void judge_channels(const SoundReference& reference, SoundVerdict& verdict);

    SoundScan scan_;
    std::vector<Channel> channels_;
};

} // namespace seedreel
