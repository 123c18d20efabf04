#include "stamp/tones.hpp"

#include "base/math.hpp"

namespace seedreel {
namespace {

class Tones final : public Sound {
public:
    explicit Tones(const Fraction& start) : next_((start * rate).round()) {}

    [[nodiscard]] SoundFormat format() const override { return {rate, 1}; }

    std::span<const double> read() override {
        std::ranges::generate(samples_, [this] { return sample_at(next_++); });
        return samples_;
    }

private:
    static constexpr int rate = 48'000;

    static double sample_at(std::int64_t index) {
        constexpr double loudness = 0.25;
        // A sudden start or end would click.
        constexpr double fade = 0.0015;
        const double time = static_cast<double>(index % rate) / rate;
        const double left = tone_milliseconds / 1000.0 - time;
        const int pitch = tone_pitches[static_cast<std::size_t>(index / rate) % tone_pitches.size()];
        return left > 0 ? loudness * smoothstep(std::min(time, left) / fade) * direction(pitch * time).y : 0;
    }

    std::int64_t next_;
    std::array<double, 1024> samples_{};
};

} // namespace

std::unique_ptr<Sound> stamp_tones(const Fraction& start) { return std::make_unique<Tones>(start); }

} // namespace seedreel
