#pragma once

#include "check/verify/faults.hpp"
#include "io/audio/sound.hpp"
#include "post/stamp/code.hpp"

namespace seedreel {

/// What each channel of a sound holds, and when the sound begins and ends.
class SoundScan {
public:
    void hear(std::span<const double> samples, double time, SoundFormat format);

    /// In the file's own times: the first sample that is not silent, and the end of the last.
    [[nodiscard]] std::optional<double> first_sound() const { return first_sound_; }
    [[nodiscard]] double end() const { return end_; }

    /// Logs the channels that are lost or in the wrong place. `source` is of the pipeline's input, if that is
    /// known, and `has_tones` says that the sound is a stamp's.
    void check_channels(const SoundScan* source, bool has_tones, FaultLog& log) const;

private:
    struct Channel {
        double energy = 0;
        /// The greatest amplitude at which each of `channel_pitches` has sounded alone.
        std::array<double, channel_pitches.size()> own_tones{};
        /// The samples that have yet to be looked at.
        std::vector<double> window;
    };

    void look_at(Channel& channel) const;
    /// Which of the source's channels can be heard in one of these, by its index in `channel_pitches`.
    [[nodiscard]] bool carries(std::size_t channel, std::size_t tone) const;
    [[nodiscard]] bool has(std::size_t tone) const;
    [[nodiscard]] bool is_silent(std::size_t channel) const;
    /// Empty if the source's channel is where it should be.
    [[nodiscard]] std::string fate_of(std::size_t tone) const;

    int rate_ = 0;
    /// For each of `channel_pitches`, twice the cosine of its step from one sample to the next.
    std::array<double, channel_pitches.size()> steps_{};
    std::vector<Channel> channels_;
    std::optional<double> first_sound_;
    double end_ = 0;
};

} // namespace seedreel
