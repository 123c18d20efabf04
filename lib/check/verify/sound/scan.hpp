#pragma once

#include "check/verify/faults.hpp"
#include "io/audio/sound.hpp"
#include "post/stamp/code.hpp"

namespace seedreel {

/// Scans a file's sound to find which of the stamp's channel tones each channel holds, and when the sound
/// begins and ends.
class SoundScan {
public:
    void add_samples(std::span<const double> samples, double time, SoundFormat format);

    /// `first_sound` returns the time of the first sample that is not silent, and `end` the time at which the
    /// last sample ends. Both are in seconds, by the file's timestamps.
    [[nodiscard]] std::optional<double> first_sound() const { return first_sound_; }
    [[nodiscard]] double end() const { return end_; }

    /// Logs the channels that are lost, silent or in the wrong place. `source` is the scan of the pipeline's
    /// input, or null if that is not known. `has_tones` says that the sound consists of a stamp's tones.
    void check_channels(const SoundScan* source, bool has_tones, FaultLog& log) const;

private:
    struct Channel {
        double energy = 0;
        /// The greatest amplitude at which each of `channel_pitches` has sounded alone.
        std::array<double, channel_pitches.size()> tone_amplitudes{};
        /// The samples that have not been analysed yet.
        std::vector<double> window;
    };

    void analyse_window(Channel& channel) const;
    /// Returns whether one of this sound's channels carries the tone of a source channel. `tone` is an index
    /// into `channel_pitches`.
    [[nodiscard]] bool carries(std::size_t channel, std::size_t tone) const;
    [[nodiscard]] bool has(std::size_t tone) const;
    [[nodiscard]] bool is_silent(std::size_t channel) const;
    /// Describes what went wrong with the source channel that has this tone, such as "lost". The result is
    /// empty if the channel is where it should be.
    [[nodiscard]] std::string fate_of(std::size_t tone) const;

    int rate_ = 0;
    /// The Goertzel coefficient for each of `channel_pitches`: twice the cosine of its phase step from one
    /// sample to the next.
    std::array<double, channel_pitches.size()> steps_{};
    std::vector<Channel> channels_;
    std::optional<double> first_sound_;
    double end_ = 0;
};

} // namespace seedreel
