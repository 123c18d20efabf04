#include "check/verify/sound/tone_finder.hpp"

#include "core/params/units.hpp"

#include <utility>

namespace seedreel {

void ToneFinder::add_samples(std::span<const double> samples, double time, int rate) {
    if (std::exchange(rate_, rate) != rate) {
        phase_ = 0;
        slice_.clear();
        phasors_.clear();
        for (int i = 0; i < rate; ++i) {
            phasors_.push_back(direction(static_cast<double>(i) / rate));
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
            latest.waves[pitch] = latest.waves[pitch] + phasors_[static_cast<std::size_t>(at)] * sample;
            at += tone_pitches[pitch] - (at + tone_pitches[pitch] < rate_ ? 0 : rate_);
        }
    }
    if (std::ssize(recent_) > rate_) {
        recent_.erase(recent_.begin(), recent_.end() - rate_ / 10);
    }
    recent_.insert(recent_.end(), slice_.begin(), slice_.end());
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
    // `purity` is the fraction of the window's energy at this pitch: 1 for a whole tone alone, and less for
    // part of one.
    const double purity =
        2 * strength / (std::max(whole.count, rate_ * tone_milliseconds / 1000.0) * whole.energy + silence);
    // A tone that is clipped to a square wave still has a purity of 0.81.
    constexpr double least_purity = 0.75;
    if (purity > least_purity && (!peak_ || strength > peak_->second)) {
        const auto pitch = static_cast<std::size_t>(best - whole.waves.begin());
        const double amplitude = 2 * std::sqrt(strength) / whole.count;
        double harmonics = 0;
        for (const int multiple : {2, 3, 5, 7}) {
            const double harmonic =
                amplitude_at(multiple * tone_pitches[pitch], static_cast<std::size_t>(whole.count));
            harmonics += harmonic * harmonic;
        }
        peak_ = {{time - tone_milliseconds / 1000.0, pitch, amplitude, std::sqrt(harmonics) / amplitude},
                 strength};
    } else if (peak_ && strength < peak_->second / 4) {
        if (tones_.size() < 2 * max_seconds) {
            tones_.push_back(peak_->first);
        }
        peak_.reset();
    }
}

double ToneFinder::amplitude_at(int frequency, std::size_t count) const {
    if (2 * frequency >= rate_) {
        return 0;
    }
    Vec2 sum;
    int at = 0;
    for (const double sample : std::span(recent_).last(std::min(count, recent_.size()))) {
        sum = sum + phasors_[static_cast<std::size_t>(at)] * sample;
        at += frequency - (at + frequency < rate_ ? 0 : rate_);
    }
    return 2 * length(sum) / static_cast<double>(count);
}

std::vector<FoundTone> ToneFinder::finish() {
    if (peak_) {
        tones_.push_back(peak_->first);
    }
    return std::move(tones_);
}

void PitchMeter::add_samples(std::span<const double> samples, double time, int rate) {
    constexpr std::size_t enough = 7;
    // A tone has ended when no cycle has begun for this many seconds.
    constexpr double longest_cycle = 0.01;
    for (std::size_t i = 0; i < samples.size() && tones_.size() < enough; ++i, time += 1.0 / rate) {
        // What came before a far louder sound was only a codec's echo of it.
        cycles_ = std::abs(samples[i]) > 3 * loudest_ ? 0 : cycles_;
        loudest_ = std::max(loudest_, std::abs(samples[i]));
        // A cycle must swing well above zero and well below it, so that noise begins none.
        const double swing = std::max(0.4 * loudest_, 1e-4);
        if (cycles_ > 0 && time > last_cycle_ + longest_cycle) {
            end_tone();
        }
        last_below_zero_ = samples[i] <= 0 ? time : last_below_zero_;
        if (!is_above_ && samples[i] > swing) {
            first_cycle_ = cycles_++ == 0 ? last_below_zero_ : first_cycle_;
            last_cycle_ = last_below_zero_;
        }
        is_above_ = is_above_ ? samples[i] > -swing : samples[i] > swing;
    }
}

void PitchMeter::end_tone() {
    // A whole tone on the second has at least 44 cycles at any speed. One that identifies a channel lasts
    // twice as long, and so is told apart by its length.
    const double seconds = last_cycle_ - first_cycle_;
    if (const int cycles = std::exchange(cycles_, 0); cycles > 35 && seconds < 0.075) {
        tones_.push_back({first_cycle_, (cycles - 1) / seconds});
    }
}

} // namespace seedreel
