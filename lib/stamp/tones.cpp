#include "stamp/tones.hpp"

#include "base/math.hpp"

namespace seedreel {
namespace {

class Tones final : public Sound {
public:
    Tones(const Fraction& start, std::optional<int> channels)
        : channels_(channels), next_((start * rate).round()) {}

    [[nodiscard]] SoundFormat format() const override { return {rate, channels_.value_or(1)}; }

    std::span<const double> read() override {
        samples_.clear();
        for (const std::int64_t end = next_ + 1024; next_ < end; ++next_) {
            const double time = static_cast<double>(next_ % rate) / rate;
            const double common =
                tone(tone_pitches[static_cast<std::size_t>(next_ / rate) % tone_pitches.size()], time,
                     tone_milliseconds / 1000.0);
            for (int channel = 0; channel < format().channels; ++channel) {
                const int own_pitch = channels_ == 1 ? channel_pitches.back()
                                                     : channel_pitches[static_cast<std::size_t>(channel)];
                samples_.push_back(common +
                                   (channels_ ? tone(own_pitch, time - 0.15 - 0.13 * channel, 0.1) : 0));
            }
        }
        return samples_;
    }

private:
    static constexpr int rate = 48'000;

    /// `time` counts from its start, in seconds.
    static double tone(int pitch, double time, double length) {
        constexpr double loudness = 0.25;
        // A sudden start or end would click.
        constexpr double fade = 0.0015;
        const double left = length - time;
        return time >= 0 && left > 0
                   ? loudness * smoothstep(std::min(time, left) / fade) * direction(pitch * time).y
                   : 0;
    }

    std::optional<int> channels_;
    std::int64_t next_;
    std::vector<double> samples_;
};

} // namespace

std::unique_ptr<Sound> stamp_tones(const Fraction& start, std::optional<int> channels) {
    return std::make_unique<Tones>(start, channels);
}

} // namespace seedreel
