#include "io/audio/sound_edit.hpp"

#include "core/params/fields.hpp"
#include "io/audio/resampler.hpp"

#include <deque>

namespace seedreel {
namespace {

/// Takes the click out of a cut in a sound. Where the wave would jump, it adds the difference to what
/// follows, and lets that die away. A wave that goes on smoothly, as from one part of a live album to the
/// next, stays as it is.
class Declicker {
public:
    explicit Declicker(SoundFormat format)
        : channels_(static_cast<std::size_t>(format.channels)), length_(format.rate / 200),
          recent_(remembered * channels_), jumps_(channels_) {}

    /// The next samples follow a cut.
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

    /// From a sample to where the wave was heading; 0 if the wave itself bends that much.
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
    /// In samples of one channel: how long a jump takes to die away, and how much of that is left.
    int length_;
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

/// Plays tracks one after another, in one format.
class TrackList final : public Sound {
public:
    /// It leaves out the first `skipped` seconds. `channels` is the count that the scene asks for, if any.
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
            const std::span<const double> own = track_->read();
            const auto* input = reinterpret_cast<const std::uint8_t*>(own.data());
            resample(*converter_, own.empty() ? nullptr : &input,
                     static_cast<int>(own.size()) / track_->format().channels, converted_channels_, samples_);
            if (converted_channels_ < format_.channels) {
                play_on_both_sides(samples_);
            }
            const std::int64_t skipped = std::min(to_skip_, std::ssize(samples_));
            samples_.erase(samples_.begin(), samples_.begin() + skipped);
            to_skip_ -= skipped;
            declicker_.mend(samples_);
            if (own.empty()) {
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
        // Alone, a mono track stays mono, and players give it to both speakers at its full level. The
        // resampler's own upmix would be 3 dB quieter than that.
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

/// Applies the volume and the fades.
class FadedSound final : public Sound {
public:
    FadedSound(std::unique_ptr<Sound> sound, const SoundEdit& edit, const Fraction& length)
        : sound_(std::move(sound)), edit_(edit), length_(length.real()) {}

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
                edit_.volume * share(time, edit_.fade_in) * share(length_ - time, edit_.fade_out);
            std::for_each(first, first + channels, [gain](double& sample) { sample *= gain; });
        }
        return samples_;
    }

private:
    std::unique_ptr<Sound> sound_;
    SoundEdit edit_;
    double length_;
    std::int64_t count_ = 0;
    std::vector<double> samples_;
};

} // namespace

Keys SoundEdit::keys() {
    Keys all{
        {"start", field::time(start), "Where in the track to begin"},
        {"fade_in", field::time(fade_in), "How long the sound takes to come in"},
        {"fade_out", field::time(fade_out), "How long it takes to go, up to the video's end or its own"},
        {"volume", field::real(volume, 0, 16), "Multiplies the samples"},
        {"loop", field::boolean(loop), "Plays it again from its beginning whenever it ends"},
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

std::unique_ptr<Sound> open_edited(const std::vector<Path>& tracks, const SoundEdit& edit,
                                   const Fraction& length, std::optional<int> channels) {
    if (edit == SoundEdit()) {
        return open_tracks(tracks, channels);
    }
    // A sound that ends before the video does fades out at its own end.
    Fraction end = length;
    if (!edit.loop && edit.fade_out > 0) {
        end = std::min(length, scan_sound(*open_tracks(tracks)).length - edit.start);
    }
    return std::make_unique<FadedSound>(std::make_unique<TrackList>(tracks, edit.start, edit.loop, channels),
                                        edit, end);
}

} // namespace seedreel
