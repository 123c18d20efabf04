#include "io/audio/sound_edit.hpp"

#include "core/params/fields.hpp"
#include "io/audio/resampler.hpp"

#include <deque>

namespace seedreel {
namespace {

/// Removes the click at a cut in a sound. Where the wave would jump, it offsets the following samples to
/// close the jump, and fades that offset out over 5 ms. A wave that continues smoothly, as between the tracks
/// of a live album, is not changed.
class Declicker {
public:
    explicit Declicker(SoundFormat format)
        : channels_(static_cast<std::size_t>(format.channels)), length_(format.rate / 200),
          recent_(remembered * channels_), jumps_(channels_) {}

    /// Marks a cut just before the next samples that `mend` is given.
    void cut() { is_at_cut_ = true; }

    void mend(std::span<double> samples) {
        if (!samples.empty() && std::exchange(is_at_cut_, false)) {
            for (std::size_t channel = 0; channel < channels_; ++channel) {
                jumps_[channel] = jump_to(samples[channel], channel);
            }
            left_ = length_;
        }
        for (std::size_t i = 0; i < samples.size() && left_ > 0; ++i) {
            samples[i] += jumps_[i % channels_] * smoothstep(static_cast<double>(left_) / length_);
            left_ -= i % channels_ + 1 == channels_ ? 1 : 0;
        }
        const auto last = samples.last(std::min(samples.size(), recent_.size()));
        recent_.erase(recent_.begin(), recent_.begin() + std::ssize(last));
        recent_.insert(recent_.end(), last.begin(), last.end());
    }

private:
    static constexpr std::size_t remembered = 128;

    /// Returns the offset that moves the sample `next` to where the channel's recent samples were heading.
    /// Returns 0 if that is at most twice the largest such deviation among those samples.
    [[nodiscard]] double jump_to(double next, std::size_t channel) const {
        const auto heading = [&](std::size_t at) {
            return 2 * recent_[(at - 1) * channels_ + channel] - recent_[(at - 2) * channels_ + channel];
        };
        double usual = 0;
        for (std::size_t at = 2; at < remembered; ++at) {
            usual = std::max(usual, std::abs(heading(at) - recent_[at * channels_ + channel]));
        }
        const double jump = heading(remembered) - next;
        return std::abs(jump) > 2 * usual ? jump : 0;
    }

    std::size_t channels_;
    /// The time that the offset at a cut takes to fade out, in samples of one channel.
    int length_;
    /// The number of samples of each channel that remain in the current fade.
    int left_ = 0;
    bool is_at_cut_ = false;
    std::deque<double> recent_;
    std::vector<double> jumps_;
};

/// Turns mono samples into stereo ones of the same level.
void play_on_both_sides(std::vector<double>& samples) {
    const std::size_t count = samples.size();
    samples.resize(2 * count);
    for (std::size_t i = count; i-- > 0;) {
        samples[2 * i] = samples[2 * i + 1] = samples[i];
    }
}

/// A Sound that plays several files one after another, converted to a common format.
class TrackList final : public Sound {
public:
    /// Opens the list, which omits its first `skipped` seconds. `channels` is the number of channels that the
    /// scene asks for, if it does.
    TrackList(std::vector<Path> tracks, const Fraction& skipped, bool loops, std::optional<int> channels)
        : tracks_(std::move(tracks)), loops_(loops), asks_for_channels_(channels.has_value()),
          format_(format_of(tracks_, channels)),
          to_skip_((skipped * format_.rate).round() * format_.channels), declicker_(format_) {
        if (to_skip_ > 0) {
            declicker_.cut();
        }
    }

    [[nodiscard]] SoundFormat format() const override { return format_; }

    std::span<const double> read() override {
        samples_.clear();
        while (samples_.empty() && (track_ || open_next())) {
            const std::span<const double> block = track_->read();
            const auto* input = reinterpret_cast<const std::uint8_t*>(block.data());
            resample(*converter_, block.empty() ? nullptr : &input,
                     static_cast<int>(block.size()) / track_->format().channels, converted_channels_,
                     samples_);
            if (converted_channels_ < format_.channels) {
                play_on_both_sides(samples_);
            }
            const std::int64_t skipped = std::min(to_skip_, std::ssize(samples_));
            samples_.erase(samples_.begin(), samples_.begin() + skipped);
            to_skip_ -= skipped;
            declicker_.mend(samples_);
            if (block.empty()) {
                track_.reset();
                declicker_.cut();
            }
        }
        return samples_;
    }

private:
    static SoundFormat format_of(const std::vector<Path>& tracks, std::optional<int> channels) {
        std::vector<SoundFormat> formats;
        std::ranges::transform(tracks, std::back_inserter(formats),
                               [](const Path& track) { return open_sound(track)->format(); });
        return common_format(formats, channels);
    }

    bool open_next() {
        if (opened_ == tracks_.size() && !loops_) {
            return false;
        }
        track_ = open_sound(tracks_[opened_++ % tracks_.size()]);
        // A mono track that is played alone stays mono, and players send it to both speakers at full level.
        // So a mono track in a list is copied to both sides, since the resampler's upmix is 3 dB quieter.
        const bool stays_mono = track_->format().channels == 1 && !asks_for_channels_;
        const SoundFormat converted = stays_mono ? SoundFormat{format_.rate, 1} : format_;
        converted_channels_ = converted.channels;
        converter_ = make_resampler(track_->format(), AV_SAMPLE_FMT_DBL, converted, AV_SAMPLE_FMT_DBL);
        return true;
    }

    std::vector<Path> tracks_;
    bool loops_;
    bool asks_for_channels_;
    SoundFormat format_;
    std::int64_t to_skip_;
    Declicker declicker_;
    std::size_t opened_ = 0;
    std::unique_ptr<Sound> track_;
    av::ResamplerPointer converter_;
    int converted_channels_ = 0;
    std::vector<double> samples_;
};

/// A Sound that applies the volume and the fades of the table [sound] to another Sound.
class FadedSound final : public Sound {
public:
    FadedSound(std::unique_ptr<Sound> sound, const SoundEdit& playback, const Fraction& length)
        : sound_(std::move(sound)), playback_(playback), length_(length.real()) {}

    [[nodiscard]] SoundFormat format() const override { return sound_->format(); }

    std::span<const double> read() override {
        const std::span<const double> plain = sound_->read();
        const auto [rate, channels, speakers] = format();
        const auto share = [](double seconds, const Fraction& fade) {
            return fade > 0 ? saturate(seconds / fade.real()) : 1;
        };
        samples_.assign(plain.begin(), plain.end());
        for (auto first = samples_.begin(); first != samples_.end(); first += channels) {
            const double time = static_cast<double>(count_++) / rate;
            const double gain =
                playback_.volume * share(time, playback_.fade_in) * share(length_ - time, playback_.fade_out);
            std::for_each(first, first + channels, [gain](double& sample) { sample *= gain; });
        }
        return samples_;
    }

private:
    std::unique_ptr<Sound> sound_;
    SoundEdit playback_;
    double length_;
    std::int64_t count_ = 0;
    std::vector<double> samples_;
};

} // namespace

Keys SoundEdit::keys() {
    Keys all{
        {"start", field::time(start), "Where in the track to begin"},
        {"fade_in", field::time(fade_in), "The length of the sound's fade-in"},
        {"fade_out", field::time(fade_out),
         "The length of the sound's fade-out, which finishes at the end of the video or of the sound"},
        {"volume", field::real(volume, 0, 16), "The sound's gain, as a multiplier"},
        {"loop", field::boolean(loop), "Plays the sound again from its beginning whenever it ends"},
        {"chapters", field::boolean(chapters),
         "Writes a chapter for each track, named by its title tag or else by its file"},
    };
    for (Key& key : all) {
        key.field.why_fixed = "it is one value for the whole video";
    }
    return all;
}

Field SoundEdit::field() {
    return field::omitted_when(field::table("sound", [this] { return keys(); }),
                               [this] { return *this == SoundEdit(); });
}

SoundFormat common_format(std::span<const SoundFormat> formats, std::optional<int> channels) {
    const int rate = std::ranges::max(formats, {}, &SoundFormat::rate).rate;
    const SoundFormat& first = formats.front();
    const bool are_alike =
        std::ranges::count(formats, first.channels, &SoundFormat::channels) == std::ssize(formats);
    return are_alike ? SoundFormat{rate, first.channels, first.speakers}
                     : SoundFormat{rate, channels.value_or(2)};
}

std::unique_ptr<Sound> open_tracks(const std::vector<Path>& tracks, std::optional<int> channels) {
    return tracks.size() == 1 ? open_sound(tracks.front())
                              : std::make_unique<TrackList>(tracks, 0, false, channels);
}

std::unique_ptr<Sound> open_edited(const std::vector<Path>& tracks, const SoundEdit& playback,
                                   const Fraction& length, std::optional<int> channels) {
    if (playback == SoundEdit()) {
        return open_tracks(tracks, channels);
    }
    // A sound that ends before the video does fades out at its own end.
    Fraction end = length;
    if (!playback.loop && playback.fade_out > 0) {
        end = std::min(length, scan_sound(*open_tracks(tracks)).length - playback.start);
    }
    return std::make_unique<FadedSound>(
        std::make_unique<TrackList>(tracks, playback.start, playback.loop, channels), playback, end);
}

} // namespace seedreel
