#include "io/audio/analysis.hpp"

#include "core/base/math.hpp"
#include "core/image/srgb.hpp"
#include "core/system/interrupt.hpp"

#include <bit>
#include <deque>
#include <numeric>

namespace seedreel {
namespace {

/// The crossover frequencies between the bass, mid and treble bands, in hertz.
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
        // This tiny offset keeps the filter's state from decaying into denormal numbers, which are slow.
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
    /// The coefficients and the state of one second-order section, in transposed direct form II.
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

/// Splits a signal into the four `SoundBand`s, and sums the energy of each band in each time slot.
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

/// Returns the sum of the energies from `slot - reach` to `slot + reach`, as far as those slots exist.
float sum_around(const std::vector<float>& energies, std::ptrdiff_t slot, std::ptrdiff_t reach) {
    return std::accumulate(energies.begin() + std::max<std::ptrdiff_t>(slot - reach, 0),
                           energies.begin() + std::min(slot + reach + 1, std::ssize(energies)), 0.0F);
}

/// Returns an amplitude for each time slot: the square root of the energy in the 30 ms or so around it. That
/// window is longer than one wave of the deepest bass.
std::vector<float> amplitudes(const std::vector<float>& energies) {
    std::vector<float> result;
    result.reserve(energies.size());
    for (std::ptrdiff_t i = 0; i < std::ssize(energies); ++i) {
        result.push_back(std::sqrt(sum_around(energies, i, 3)));
    }
    return result;
}

/// Scales a band's amplitudes so that its peak is 1. A band that never reaches 5% of the peak of the whole
/// sound, or is nearly silent, is scaled less and stays below 1.
void scale_to_peak(std::vector<float>& band, const std::vector<float>& whole) {
    const float peak = std::max({std::ranges::max(band), 0.05F * std::ranges::max(whole), 1e-3F});
    std::ranges::transform(band, band.begin(), [peak](float level) { return level / peak; });
}

/// Adds to `bands` the energy that was lost because they were measured on the mean of the channels, in which
/// sound of opposite phase cancels. `sides` has measured each channel's difference from that mean.
void restore_cancelled(Loudness& bands, std::span<const BandMeter> sides, int channels) {
    // Uncorrelated channels have `channels` - 1 times as much energy in their differences as in their mean.
    // Twice that ratio over a whole second cannot be chance, and shows opposite phase.
    const auto telling_ratio = static_cast<float>(2 * (channels - 1));
    constexpr std::ptrdiff_t reach = loudness_rate / 2;
    for (std::size_t band = 0; band + 1 < bands.size(); ++band) {
        const std::vector<float> middle = bands[band];
        std::vector<float> side(middle.size());
        for (const BandMeter& meter : sides) {
            std::ranges::transform(side, meter.energies[band], side.begin(), [&](float sum, float energy) {
                return sum + energy / static_cast<float>(sides.size());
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
    // Stereo needs only one meter for the sides, since both channels differ from their mean by as much.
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

namespace {

/// A fast Fourier transform with a Hann window, whose size is a power of two. FFmpeg's transform is not used,
/// because it rounds differently on each processor.
class Fourier {
public:
    explicit Fourier(std::size_t size) : values_(size), order_(size) {
        for (std::size_t i = 0; i < size; ++i) {
            turns_.push_back(direction(-static_cast<double>(i) / static_cast<double>(size)));
            order_[i] = order_[i / 2] / 2 + i % 2 * size / 2;
        }
    }

    /// Transforms two channels at once, which are given as the real and imaginary parts of each sample.
    void transform(const std::deque<Vec2>& samples) {
        const std::size_t size = values_.size();
        auto sample = samples.begin();
        for (std::size_t i = 0; i < size; ++i) {
            values_[order_[i]] = *sample++ * (1 - turns_[i].x);
        }
        for (std::size_t half = 1; half < size; half *= 2) {
            const std::size_t step = size / (2 * half);
            for (std::size_t start = 0; start < size; start += 2 * half) {
                for (std::size_t i = 0; i < half; ++i) {
                    const Vec2 odd = values_[start + half + i];
                    const Vec2 turn = turns_[i * step];
                    const Vec2 turned{odd.x * turn.x - odd.y * turn.y, odd.x * turn.y + odd.y * turn.x};
                    values_[start + half + i] = values_[start + i] - turned;
                    values_[start + i] = values_[start + i] + turned;
                }
            }
        }
    }

    /// Returns the power of both channels together in a frequency bin. `bin` must be above 0.
    [[nodiscard]] double power(std::size_t bin) const {
        const Vec2 mirrored = values_[values_.size() - bin];
        return dot(values_[bin], values_[bin]) + dot(mirrored, mirrored);
    }

private:
    std::vector<Vec2> values_;
    std::vector<Vec2> turns_;
    /// The bit-reversal permutation: element i is i with its bits reversed.
    std::vector<std::size_t> order_;
};

/// Returns the power between the frequencies `low` and `high`, which are measured in bins. A bin that lies
/// partly in that range counts in proportion.
double power_between(const Fourier& fourier, double low, double high, std::size_t bins) {
    double sum = 0;
    for (auto bin = static_cast<std::size_t>(std::max(floor_to_int(low + 0.5), 1));
         bin < bins && static_cast<double>(bin) - 0.5 < high; ++bin) {
        const auto middle = static_cast<double>(bin);
        sum += fourier.power(bin) * std::max(std::min(high, middle + 0.5) - std::max(low, middle - 0.5), 0.0);
    }
    return sum;
}

} // namespace

Spectrum::Spectrum(Sound& sound, int bars) : bars_(static_cast<std::size_t>(bars)) {
    constexpr double lowest = 40;
    constexpr double highest = 16'000;
    const auto [rate, channels, speakers] = sound.format();
    const std::size_t size = std::bit_ceil(static_cast<std::size_t>(rate / 16));
    const double ratio = 1 / nth_root(lowest / highest, bars);
    Fourier fourier(size);
    // The queue begins with half a window of silence, so that each window is centred on its slot's time.
    std::deque<Vec2> waiting(size / 2);
    std::int64_t samples_ahead = 0;
    bool has_ended = false;
    for (std::int64_t slot = 0; !has_ended || samples_ahead > 0; ++slot) {
        throw_if_interrupted();
        while (waiting.size() < size) {
            const std::span<const double> samples = has_ended ? std::span<const double>() : sound.read();
            for (auto first = samples.begin(); first != samples.end(); first += channels, ++samples_ahead) {
                Vec2& sides = waiting.emplace_back();
                for (int channel = 0; channel < channels; ++channel) {
                    (channel % 2 == 0 ? sides.x : sides.y) += first[channel];
                }
            }
            has_ended = samples.empty();
            waiting.resize(has_ended ? size : waiting.size());
        }
        fourier.transform(waiting);
        double edge = lowest * static_cast<double>(size) / rate;
        for (int bar = 0; bar < bars; ++bar, edge *= ratio) {
            // Music has less power towards the top, which this tilt makes up for in part.
            const double tilt = std::sqrt(edge);
            heights_.push_back(static_cast<float>(
                std::sqrt(std::sqrt(tilt * power_between(fourier, edge, edge * ratio, size / 2)))));
        }
        const std::int64_t step = (slot + 1) * rate / slots_a_second - slot * rate / slots_a_second;
        waiting.erase(waiting.begin(), waiting.begin() + step);
        samples_ahead -= step;
    }
    // A bar's height is the square root of an amplitude, so that quiet parts show too. Anything over 45 dB
    // below the peak gets a height of 0.
    constexpr float floor = 0.075F;
    const float peak = std::max(std::ranges::max(heights_), 2.0F);
    std::ranges::transform(heights_, heights_.begin(), [peak](float height) {
        return std::max((height / peak - floor) / (1 - floor), 0.0F);
    });
}

Spectrum Spectrum::smoothed(double attack, double release) const {
    const auto rise = static_cast<float>(1 / (1 + attack * slots_a_second));
    const auto fall = static_cast<float>(1 / (1 + release * slots_a_second));
    Spectrum result = *this;
    std::vector<float>& heights = result.heights_;
    heights.resize(heights.size() +
                   bars_ * static_cast<std::size_t>(ceil_to_int(8 * release * slots_a_second)));
    for (std::size_t i = 0; i < heights.size(); ++i) {
        const float before = i >= bars_ ? heights[i - bars_] : 0;
        const float height = before + (heights[i] - before) * (heights[i] > before ? rise : fall);
        heights[i] = height > 1e-4F ? height : 0;
    }
    return result;
}

std::vector<float> Spectrum::at(double seconds) const {
    const std::int64_t slot = floor_to_long(seconds * slots_a_second);
    const auto onward = static_cast<float>(seconds * slots_a_second - static_cast<double>(slot));
    std::vector<float> heights(bars_);
    const std::size_t first = static_cast<std::size_t>(slot) * bars_;
    for (std::size_t bar = 0; bar < bars_ && slot >= 0 && first + 2 * bars_ <= heights_.size(); ++bar) {
        heights[bar] =
            heights_[first + bar] + (heights_[first + bars_ + bar] - heights_[first + bar]) * onward;
    }
    return heights;
}

} // namespace seedreel
