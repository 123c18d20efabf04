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

/// Splits a signal into the bands, and sums each one's energy in slots of time.
class BandMeter {
public:
    explicit BandMeter(int rate)
        : bass_(Butterworth::low, top_of_bass, rate), above_bass_(Butterworth::high, top_of_bass, rate),
          below_treble_(Butterworth::low, top_of_mid, rate), treble_(Butterworth::high, top_of_mid, rate) {}

    void add(double sample, std::size_t slot) {
        const std::array parts{bass_(sample), below_treble_(above_bass_(sample)), treble_(sample), sample};
        for (std::size_t band = 0; band < energies.size(); ++band) {
            energies[band].resize(slot + 1);
            energies[band][slot] += static_cast<float>(parts[band] * parts[band]);
        }
    }

    Loudness energies;

private:
    Butterworth bass_;
    Butterworth above_bass_;
    Butterworth below_treble_;
    Butterworth treble_;
};

/// Of the slots up to `reach` before and after one.
float sum_around(const std::vector<float>& energies, std::ptrdiff_t slot, std::ptrdiff_t reach) {
    return std::accumulate(energies.begin() + std::max<std::ptrdiff_t>(slot - reach, 0),
                           energies.begin() + std::min(slot + reach + 1, std::ssize(energies)), 0.0F);
}

/// The root of the mean over about 30 ms, which is longer than a wave of the deepest bass.
std::vector<float> amplitudes(const std::vector<float>& energies) {
    std::vector<float> result;
    result.reserve(energies.size());
    for (std::ptrdiff_t i = 0; i < std::ssize(energies); ++i) {
        result.push_back(std::sqrt(sum_around(energies, i, 3)));
    }
    return result;
}

/// Makes a band's loudest moment 1, unless it is always faint beside the whole sound.
void scale_to_peak(std::vector<float>& band, const std::vector<float>& whole) {
    const float peak = std::max({std::ranges::max(band), 0.05F * std::ranges::max(whole), 1e-3F});
    std::ranges::transform(band, band.begin(), [peak](float level) { return level / peak; });
}

/// The bands are measured in the mean of the channels, where what is in opposite phase cancels out. This puts
/// such energy back. `sides` measured how each channel differs from that mean.
void restore_cancelled(Loudness& bands, std::span<const BandMeter> sides, int channels) {
    // Channels that have nothing in common have `channels` - 1 times the mean's energy at their sides. Over a
    // whole second, twice that is no chance.
    const auto telling_ratio = static_cast<float>(2 * (channels - 1));
    constexpr std::ptrdiff_t reach = loudness_rate / 2;
    for (std::size_t band = 0; band + 1 < bands.size(); ++band) {
        const std::vector<float> middle = bands[band];
        std::vector<float> side(middle.size());
        for (const BandMeter& meter : sides) {
            std::ranges::transform(side, meter.energies[band], side.begin(), [&](float sum, float own) {
                return sum + own / static_cast<float>(sides.size());
            });
        }
        for (std::size_t slot = 0; slot < side.size(); ++slot) {
            const auto at = static_cast<std::ptrdiff_t>(slot);
            if (sum_around(side, at, reach) > telling_ratio * sum_around(middle, at, reach)) {
                bands[band][slot] += side[slot];
                bands.back()[slot] += side[slot];
            }
        }
    }
}

} // namespace

std::vector<float> measure_band(Sound& sound, double lowest, double highest) {
    const SoundFormat format = sound.format();
    const double top = 0.49 * format.rate;
    // Each channel is measured alone, so that none cancels another.
    std::vector filters(static_cast<std::size_t>(format.channels),
                        std::pair{Butterworth(Butterworth::high, std::min(lowest, top), format.rate),
                                  Butterworth(Butterworth::low, std::min(highest, top), format.rate)});
    std::vector<float> band;
    std::vector<float> whole;
    std::size_t count = 0;
    for (std::span<const double> samples; !(samples = sound.read()).empty();) {
        for (const double sample : samples) {
            auto& [above, below] = filters[count % filters.size()];
            const std::size_t slot =
                count++ / filters.size() * loudness_rate / static_cast<std::size_t>(format.rate);
            const double part = below(above(sample));
            band.resize(slot + 1);
            whole.resize(slot + 1);
            band[slot] += static_cast<float>(part * part);
            whole[slot] += static_cast<float>(sample * sample);
        }
    }
    band = amplitudes(band);
    scale_to_peak(band, amplitudes(whole));
    return band;
}

Loudness measure_loudness(Sound& sound) {
    const SoundFormat format = sound.format();
    BandMeter middle(format.rate);
    // Two channels differ from their mean by the same amount.
    std::vector sides(static_cast<std::size_t>(format.channels > 2 ? format.channels : format.channels - 1),
                      middle);
    std::int64_t count = 0;
    for (std::span<const double> samples; !(samples = sound.read()).empty();) {
        for (auto first = samples.begin(); first != samples.end(); first += format.channels) {
            const double mono = std::accumulate(first, first + format.channels, 0.0) / format.channels;
            const auto slot = static_cast<std::size_t>(count++ * loudness_rate / format.rate);
            middle.add(mono, slot);
            for (auto sample = first; BandMeter & side : sides) {
                side.add(*sample++ - mono, slot);
            }
        }
    }
    Loudness bands = std::move(middle.energies);
    restore_cancelled(bands, sides, format.channels);
    std::ranges::transform(bands, bands.begin(), amplitudes);
    const std::vector<float> whole = bands.back();
    for (std::vector<float>& band : bands) {
        scale_to_peak(band, whole);
    }
    return bands;
}

} // namespace seedreel
