#include "formats/audio/loudness.hpp"

#include "base/math.hpp"

#include <numeric>

namespace seedreel {
namespace {

/// In hertz.
constexpr double top_of_bass = 180;
constexpr double top_of_mid = 3000;

/// A Butterworth filter of the sixth order, as three biquads.
class Butterworth {
public:
    enum Passes : std::int8_t { low = -1, high = 1 };

    Butterworth(Passes side, double hertz, int rate) {
        const Vec2 cutoff = direction(hertz / rate);
        for (double pole = 1; Biquad & each : biquads_) {
            const double damping = cutoff.y * direction(pole / 24).x;
            const double gain = (1 + static_cast<int>(side) * cutoff.x) / 2 / (1 + damping);
            each = {gain, -2 * side * gain, -2 * cutoff.x / (1 + damping), (1 - damping) / (1 + damping)};
            pole += 2;
        }
    }

    double operator()(double sample) {
        // Keeps silence from decaying into denormal numbers, which are slow.
        constexpr double hum = 1e-20;
        for (Biquad& each : biquads_) {
            const double result = each.outer * sample + each.first + hum;
            each.first = each.middle * sample - each.feedback_1 * result + each.second;
            each.second = each.outer * sample - each.feedback_2 * result;
            sample = result;
        }
        return sample;
    }

private:
    /// In transposed direct form II.
    struct Biquad {
        double outer = 0;
        double middle = 0;
        double feedback_1 = 0;
        double feedback_2 = 0;
        double first = 0;
        double second = 0;
    };
    std::array<Biquad, 3> biquads_;
};

/// The root of the mean over about 30 ms, which is longer than a wave of the deepest bass.
std::vector<float> amplitudes(const std::vector<float>& energies) {
    constexpr std::ptrdiff_t reach = 3;
    std::vector<float> result;
    result.reserve(energies.size());
    for (std::ptrdiff_t i = 0; i < std::ssize(energies); ++i) {
        result.push_back(std::sqrt(
            std::accumulate(energies.begin() + std::max<std::ptrdiff_t>(i - reach, 0),
                            energies.begin() + std::min(i + reach + 1, std::ssize(energies)), 0.0F)));
    }
    return result;
}

} // namespace

Loudness measure_loudness(Sound& sound) {
    const SoundFormat format = sound.format();
    Butterworth bass(Butterworth::low, top_of_bass, format.rate);
    Butterworth above_bass(Butterworth::high, top_of_bass, format.rate);
    Butterworth below_treble(Butterworth::low, top_of_mid, format.rate);
    Butterworth treble(Butterworth::high, top_of_mid, format.rate);
    Loudness bands;
    std::int64_t count = 0;
    for (std::span<const double> samples; !(samples = sound.read()).empty();) {
        for (auto first = samples.begin(); first != samples.end(); first += format.channels) {
            const double mono = std::accumulate(first, first + format.channels, 0.0) / format.channels;
            const std::array parts{bass(mono), below_treble(above_bass(mono)), treble(mono), mono};
            const auto slot = static_cast<std::size_t>(count++ * loudness_rate / format.rate);
            for (std::size_t band = 0; band < bands.size(); ++band) {
                bands[band].resize(slot + 1);
                bands[band][slot] += static_cast<float>(parts[band] * parts[band]);
            }
        }
    }
    std::ranges::transform(bands, bands.begin(), amplitudes);
    const float faint = std::max(0.05F * std::ranges::max(bands.back()), 1e-3F);
    for (std::vector<float>& band : bands) {
        const float peak = std::max(std::ranges::max(band), faint);
        std::ranges::transform(band, band.begin(), [peak](float level) { return level / peak; });
    }
    return bands;
}

} // namespace seedreel
