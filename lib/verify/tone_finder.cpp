#include "verify/tone_finder.hpp"

#include "params/units.hpp"
#include <numeric>

namespace seedreel {

void ToneFinder::hear(std::span<const double> interleaved, double time, SoundFormat format) {
    mixed_.clear();
    for (auto first = interleaved.begin(); first != interleaved.end(); first += format.channels) {
        mixed_.push_back(std::accumulate(first, first + format.channels, 0.0) / format.channels);
    }
    std::span<const double> samples = mixed_;
    const int rate = format.rate;
    if (std::exchange(rate_, rate) != rate) {
        phase_ = 0;
        slice_.clear();
        circle_.clear();
        for (int i = 0; i < rate; ++i) {
            circle_.push_back(direction(static_cast<double>(i) / rate));
        }
    }
    while (!samples.empty()) {
        // At 44,100 samples a second, slices differ in length by one.
        const int end = ((phase_ * 1000 + rate - 1) / rate + 1) * rate / 1000;
        const std::size_t wanted = static_cast<std::size_t>(end - phase_) - slice_.size();
        const auto part = samples.first(std::min(wanted, samples.size()));
        slice_.insert(slice_.end(), part.begin(), part.end());
        samples = samples.subspan(part.size());
        time += static_cast<double>(part.size()) / rate;
        if (part.size() == wanted) {
            end_slice(time);
            phase_ = end % rate;
            slice_.clear();
        }
    }
}

void ToneFinder::end_slice(double time) {
    // About 70 dB below full scale.
    constexpr double silence = 1e-7;
    Correlation& latest = window_.emplace_back();
    latest.count = static_cast<double>(slice_.size());
    for (const double sample : slice_) {
        latest.energy += sample * sample;
    }
    for (std::size_t pitch = 0; pitch < tone_pitches.size() && latest.energy > silence * latest.count;
         ++pitch) {
        for (int at = phase_ * tone_pitches[pitch] % rate_; const double sample : slice_) {
            latest.waves[pitch] = latest.waves[pitch] + circle_[static_cast<std::size_t>(at)] * sample;
            at += tone_pitches[pitch] - (at + tone_pitches[pitch] < rate_ ? 0 : rate_);
        }
    }
    if (window_.size() > tone_milliseconds) {
        window_.pop_front();
    }
    Correlation whole;
    for (const Correlation& each : window_) {
        whole.count += each.count;
        whole.energy += each.energy;
        for (std::size_t pitch = 0; pitch < tone_pitches.size() && each.energy > silence * each.count;
             ++pitch) {
            whole.waves[pitch] = whole.waves[pitch] + each.waves[pitch];
        }
    }
    const auto* best = std::ranges::max_element(whole.waves, {}, [](Vec2 wave) { return dot(wave, wave); });
    const double strength = dot(*best, *best);
    // The share of the window that is this pitch: 1 for a whole tone alone, and less for part of one.
    const double purity =
        2 * strength / (std::max(whole.count, rate_ * tone_milliseconds / 1000.0) * whole.energy + silence);
    constexpr double least_purity = 0.8;
    if (purity > least_purity && (!peak_ || strength > peak_->second)) {
        peak_ = {{time - tone_milliseconds / 1000.0, static_cast<std::size_t>(best - whole.waves.begin())},
                 strength};
    } else if (peak_ && strength < peak_->second / 4) {
        if (tones_.size() < 2 * max_seconds) {
            tones_.push_back(peak_->first);
        }
        peak_.reset();
    }
}

std::vector<HeardTone> ToneFinder::finish() {
    if (peak_) {
        tones_.push_back(peak_->first);
    }
    return std::move(tones_);
}

} // namespace seedreel
