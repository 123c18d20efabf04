#include "check/verify/sound_sync.hpp"

#include "core/params/units.hpp"

#include <fmt/format.h>
#include <numeric>

namespace seedreel {

void ToneFinder::add_samples(std::span<const double> interleaved, double time, SoundFormat format) {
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
    // `purity` is the fraction of the window's energy at this pitch: 1 for a whole tone alone, and less for
    // part of one.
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

std::vector<FoundTone> ToneFinder::finish() {
    if (peak_) {
        tones_.push_back(peak_->first);
    }
    return std::move(tones_);
}

namespace {

/// Returns how many seconds after `mark` the nearest tone with that second's pitch begins. It searches only
/// as far as the pitches tell seconds apart, and returns nothing if there is no such tone.
std::optional<double> offset_at(const SecondMark& mark, std::span<const FoundTone> by_time) {
    constexpr double reach = tone_pitches.size() / 2.0;
    std::optional<double> nearest;
    for (auto tone = std::ranges::lower_bound(by_time, mark.time - reach, {}, &FoundTone::time);
         tone != by_time.end() && tone->time < mark.time + reach; ++tone) {
        const double offset = tone->time - mark.time;
        if (tone->pitch == static_cast<std::size_t>(mark.second) % tone_pitches.size() &&
            (!nearest || std::abs(offset) < std::abs(*nearest))) {
            nearest = offset;
        }
    }
    return nearest;
}

/// Returns the sound's fault at one second of the source, if it has one. `offset` is the offset of that
/// second's tone, if it was found, and `recent` is that of the tones around it. Both are in seconds.
std::optional<Fault> fault_at(const SecondMark& mark, std::optional<double> offset, double recent,
                              SoundSpan span, const Intent& intent) {
    const FrameRange frames{mark.number, mark.number + 1};
    if (offset) {
        // A tone is timed to about a millisecond.
        return std::abs(*offset) > intent.max_sound_offset.value_or(0.025) + 0.001
                   ? std::optional(Fault{FaultKind::sound_offset, mark.place, frames, "", 1000 * *offset})
                   : std::nullopt;
    }
    // At either end of the file, a tone may be cut in two, which is not a fault. But silence where the first
    // tone should be is one.
    constexpr double margin = 0.03;
    const double due = mark.time + recent;
    const double length = tone_milliseconds / 1000.0;
    const bool is_whole = due > margin || (due > -0.001 && span.first_sound > due + length);
    return is_whole && due < span.last_frame - margin - length
               ? std::optional(Fault{FaultKind::sound_missing, mark.place, frames, ""})
               : std::nullopt;
}

} // namespace

std::optional<double> check_sound(std::span<const SecondMark> marks, std::vector<FoundTone> tones,
                                  SoundSpan span, const Intent& intent, FaultLog& log) {
    std::ranges::sort(tones, {}, &FoundTone::time);
    std::vector<std::optional<double>> offsets;
    std::ranges::transform(marks, std::back_inserter(offsets),
                           [&](const SecondMark& mark) { return offset_at(mark, tones); });
    const auto first_found =
        std::ranges::find_if(offsets, [](const auto& offset) { return offset.has_value(); });
    std::optional<double> worst = first_found != offsets.end() ? *first_found : std::nullopt;
    double recent = worst.value_or(0);

    // Seconds in a row with the same fault are reported as one.
    std::optional<Fault> run;
    std::int64_t first_second = 0;
    const auto end_run = [&](std::int64_t last_second) {
        const std::string when =
            first_second == last_second
                ? fmt::format("at {} s of the source", first_second)
                : fmt::format("from {} s to {} s of the source", first_second, last_second);
        run->message = run->milliseconds ? fmt::format("the sound {} the picture by {:.0f} ms, {}",
                                                       *run->milliseconds > 0 ? "lags" : "leads",
                                                       std::abs(*run->milliseconds), when)
                                         : "the sound has no tone " + when;
        log.add(*std::exchange(run, std::nullopt));
    };
    for (std::size_t i = 0; i < marks.size(); ++i) {
        recent = offsets[i].value_or(recent);
        worst = worst && std::abs(recent) > std::abs(*worst) ? recent : worst;
        const auto fault = fault_at(marks[i], offsets[i], recent, span, intent);
        if (run && (!fault || fault->kind != run->kind ||
                    fault->milliseconds.value_or(0) * run->milliseconds.value_or(0) < 0)) {
            end_run(marks[i - 1].second);
        }
        if (run) {
            run->frames->end = fault->frames->end;
            run->milliseconds = std::max(run->milliseconds, fault->milliseconds, [](auto a, auto b) {
                return std::abs(a.value_or(0)) < std::abs(b.value_or(0));
            });
        } else {
            run = fault;
            first_second = marks[i].second;
        }
    }
    if (run) {
        end_run(marks.back().second);
    }
    return worst;
}

} // namespace seedreel
