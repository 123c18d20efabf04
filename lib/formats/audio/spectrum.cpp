#include "formats/audio/spectrum.hpp"

#include "base/math.hpp"
#include "image/srgb.hpp"
#include "system/interrupt.hpp"

#include <bit>
#include <deque>

namespace seedreel {
namespace {

/// The discrete Fourier transform of a power of two of samples, under a Hann window. FFmpeg has one, but it
/// rounds differently on each processor.
class Fourier {
public:
    explicit Fourier(std::size_t size) : values_(size), order_(size) {
        for (std::size_t i = 0; i < size; ++i) {
            turns_.push_back(direction(-static_cast<double>(i) / static_cast<double>(size)));
            order_[i] = order_[i / 2] / 2 + i % 2 * size / 2;
        }
    }

    /// Takes two channels at once, as the two parts of each number.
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

    /// Of both channels together. The bin is above 0.
    [[nodiscard]] double power(std::size_t bin) const {
        const Vec2 mirrored = values_[values_.size() - bin];
        return dot(values_[bin], values_[bin]) + dot(mirrored, mirrored);
    }

private:
    std::vector<Vec2> values_;
    std::vector<Vec2> turns_;
    /// Each index with its bits reversed.
    std::vector<std::size_t> order_;
};

/// The power between two places on the scale of bins. A bin counts by how much of it lies there.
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
    // Each window has its slot's time in its middle.
    std::deque<Vec2> waiting(size / 2);
    std::int64_t unheard = 0;
    bool has_ended = false;
    for (std::int64_t slot = 0; !has_ended || unheard > 0; ++slot) {
        throw_if_interrupted();
        while (waiting.size() < size) {
            const std::span<const double> samples = has_ended ? std::span<const double>() : sound.read();
            for (auto first = samples.begin(); first != samples.end(); first += channels, ++unheard) {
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
        unheard -= step;
    }
    // A height is the root of an amplitude, so that quiet parts show too. What is 45 dB below the peak does
    // not.
    constexpr float floor = 0.075F;
    const float peak = std::max(std::ranges::max(heights_), 2.0F);
    std::ranges::transform(heights_, heights_.begin(),
                           [peak](float own) { return std::max((own / peak - floor) / (1 - floor), 0.0F); });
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
