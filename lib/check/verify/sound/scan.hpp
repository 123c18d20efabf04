#pragma once

#include "check/verify/faults.hpp"
#include "check/verify/sound/noise.hpp"
#include "io/audio/sound.hpp"
#include "post/stamp/code.hpp"

namespace seedreel {

/// Scans a file's sound to find which of the stamp's channel tones each channel holds, how loud and
/// how clean each is, and when the sound begins and ends.
class SoundScan {
public:
    void add_samples(std::span<const double> samples, double time, SoundFormat format);

    /// `first_sound` returns the time of the first sample that is not silent, and `end` the time at which the
    /// last sample ends. Both are in seconds, by the file's timestamps.
    [[nodiscard]] std::optional<double> first_sound() const { return first_sound_; }
    [[nodiscard]] double end() const { return end_; }

    [[nodiscard]] std::size_t channel_count() const { return channels_.size(); }
    /// Returns whether a channel carries enough of the sound to be judged by itself.
    [[nodiscard]] bool is_main(std::size_t channel) const;
    /// Returns a channel's name in messages, such as "left".
    [[nodiscard]] std::string name_of(std::size_t channel) const;
    /// Returns the times at which a channel has anything but a stamp's tones.
    [[nodiscard]] const std::vector<NoiseFinder::Noise>& noise_in(std::size_t channel) const {
        return channels_[channel].noise.found();
    }

    /// Returns a fault if channels are lost, silent or in the wrong place. `source` is the scan of the
    /// pipeline's input, or null if that is not known. `has_tones` says that the sound consists of a stamp's
    /// tones.
    [[nodiscard]] std::optional<Fault> channel_fault(const SoundScan* source, bool has_tones) const;
    /// Returns a fault if a channel is inverted against the others. The arguments are as for `channel_fault`.
    [[nodiscard]] std::optional<Fault> polarity_fault(const SoundScan* source, bool has_tones) const;
    /// Returns a fault if a sound that has no tones is far quieter than its source, or is clipped, hisses or
    /// drops out.
    [[nodiscard]] std::optional<Fault> fault_against(const SoundScan& source) const;

private:
    /// The longest run of windows that pass some test, such as being silent.
    struct LongestRun {
        /// Takes the next window, which begins at `start`.
        void add(double start, bool passes);

        double time = 0;
        double length = 0;
        /// The time at which the current run began, if there is one.
        std::optional<double> since;
    };

    struct Channel {
        /// The sums, over all samples, of their squares, of the squares of their steps, and of their products
        /// with the first channel's samples.
        double energy = 0;
        double step_energy = 0;
        double product = 0;
        double last_sample = 0;
        /// The number of samples at or past full scale.
        double clipped = 0;
        NoiseFinder noise;
        LongestRun silence;
        /// A pause is any stretch that is faint enough for a codec or a lower volume to make it silent.
        LongestRun pause;
        /// The greatest amplitude at which each of `channel_pitches` has sounded alone.
        std::array<double, channel_pitches.size()> tone_amplitudes{};
        /// The samples that have not been analysed yet.
        std::vector<double> window;
    };

    void analyse_window(Channel& channel, double end) const;
    [[nodiscard]] const Channel& loudest_channel() const;
    /// Returns the correlation of a channel with the first, from -1 to 1.
    [[nodiscard]] double correlation(std::size_t channel) const;
    /// Returns whether one of this sound's channels carries the tone of a source channel. `tone` is an index
    /// into `channel_pitches`.
    [[nodiscard]] bool carries(std::size_t channel, std::size_t tone) const;
    [[nodiscard]] bool has(std::size_t tone) const;
    [[nodiscard]] bool is_silent(std::size_t channel) const;
    /// Describes what went wrong with the source channel that has this tone, such as "lost". The result is
    /// empty if the channel is where it should be.
    [[nodiscard]] std::string routing_error(std::size_t tone) const;

    int rate_ = 0;
    double sample_count_ = 0;
    /// The Goertzel coefficient for each of `channel_pitches` and then `tone_pitches`: twice the cosine of
    /// its phase step from one sample to the next.
    std::array<double, channel_pitches.size() + tone_pitches.size()> goertzel_coefficients_{};
    std::vector<Channel> channels_;
    std::optional<double> first_sound_;
    double end_ = 0;
};

} // namespace seedreel
