#include "check/verify/sound/tone_faults.hpp"

#include "check/verify/sound/decibels.hpp"
#include "check/verify/sound/limits.hpp"
#include "core/base/quantile.hpp"

#include <fmt/format.h>
#include <utility>

namespace seedreel {
namespace {

/// Returns the nearest tone that has the pitch of a mark's second. It searches only as far as the pitches
/// tell seconds apart, and returns null if there is no such tone.
const FoundTone* tone_at(const SecondMark& mark, std::span<const FoundTone> by_time) {
    constexpr double reach = tone_pitches.size() / 2.0;
    const FoundTone* nearest = nullptr;
    for (auto tone = std::ranges::lower_bound(by_time, mark.time - reach, {}, &FoundTone::time);
         tone != by_time.end() && tone->time < mark.time + reach; ++tone) {
        if (tone->pitch == static_cast<std::size_t>(mark.second) % tone_pitches.size() &&
            (nearest == nullptr || std::abs(tone->time - mark.time) < std::abs(nearest->time - mark.time))) {
            nearest = &*tone;
        }
    }
    return nearest;
}

Fault sound_fault(FaultKind kind, const SecondMark& mark, std::string message, std::string variant = {}) {
    return {kind,         mark.place,        FrameRange{mark.number, mark.number + 1}, std::move(message),
            std::nullopt, std::move(variant)};
}

/// Returns the timing fault at one second of the source, if it has one. `tone` is null if that second's tone
/// was not found, and `recent` is the offset of the tones around it, in seconds.
std::optional<Fault> timing_fault(const SecondMark& mark, const FoundTone* tone, double recent,
                                  SoundSpan span, const Intent& intent) {
    if (tone != nullptr) {
        const double offset = tone->time - mark.time;
        Fault fault = sound_fault(FaultKind::sound_offset, mark,
                                  fmt::format("the sound {} the picture by {:.0f} ms,",
                                              offset > 0 ? "lags" : "leads", 1000 * std::abs(offset)),
                                  offset > 0 ? "lags" : "leads");
        fault.milliseconds = 1000 * offset;
        // A tone is timed to about a millisecond.
        const bool is_off = std::abs(offset) > intent.max_sound_offset.value_or(sound_limits::offset) + 0.001;
        return is_off ? std::optional(fault) : std::nullopt;
    }
    // At either end of the file, a tone may be cut in two, which is not a fault. But silence where the first
    // tone should be is one.
    constexpr double margin = 0.03;
    const double due = mark.time + recent;
    const double length = tone_milliseconds / 1000.0;
    const bool is_whole = due > margin || (due > -0.001 && span.first_sound > due + length);
    return is_whole && due < span.last_frame - margin - length
               ? std::optional(sound_fault(FaultKind::sound_missing, mark, "the sync beep is missing"))
               : std::nullopt;
}

std::optional<Fault> level_fault(const SecondMark& mark, const FoundTone& tone) {
    if (const double loss = 2 * decibels_of(tone_amplitude / tone.amplitude); loss > sound_limits::quieter) {
        return sound_fault(FaultKind::sound_damaged, mark,
                           fmt::format("the sound is {:.0f} dB too quiet", loss), "quiet");
    }
    // A file may hold samples past full scale, which a player then clips.
    if (tone.distortion > sound_limits::distortion || tone.amplitude > 1 + sound_limits::distortion) {
        return sound_fault(FaultKind::sound_damaged, mark, "the sound is clipped or distorted", "clipped");
    }
    return std::nullopt;
}

/// Joins the faults of consecutive seconds, if they are of one kind and variant. The run keeps the message of
/// the largest, and adds the seconds that it covers.
class SecondRuns {
public:
    explicit SecondRuns(std::vector<Fault>& faults) : faults_(faults) {}

    void add(const SecondMark& mark, const std::optional<Fault>& fault) {
        if (run_ && (!fault || fault->kind != run_->kind || fault->variant != run_->variant)) {
            end();
        }
        if (!run_) {
            run_ = fault;
            first_second_ = mark.second;
        } else {
            run_->frames->end = fault->frames->end;
            if (std::abs(fault->milliseconds.value_or(0)) > std::abs(run_->milliseconds.value_or(0))) {
                run_->milliseconds = fault->milliseconds;
                run_->message = fault->message;
            }
        }
        last_second_ = mark.second;
    }

    void end() {
        if (auto run = std::exchange(run_, std::nullopt)) {
            run->message +=
                first_second_ == last_second_
                    ? fmt::format(" at {} s of the source", first_second_)
                    : fmt::format(" from {} s to {} s of the source", first_second_, last_second_);
            faults_.push_back(*run);
        }
    }

private:
    std::vector<Fault>& faults_;
    std::optional<Fault> run_;
    std::int64_t first_second_ = 0;
    std::int64_t last_second_ = 0;
};

std::string speed_text(double speed) {
    return fmt::format("{:.1f}% too {}", 100 * std::abs(speed - 1), speed > 1 ? "fast" : "slow");
}

/// Returns a fault if the tones come at the wrong pace, and the picture does not keep up with them. `tones`
/// has each mark's tone, or null.
std::optional<Fault> tempo_fault(std::span<const SecondMark> marks, std::span<const FoundTone* const> tones) {
    std::size_t steps = 0;
    std::array<std::size_t, 2> short_and_long{};
    double seconds = 0;
    for (std::size_t i = 1; i < marks.size(); ++i) {
        if (tones[i - 1] != nullptr && tones[i] != nullptr && marks[i].second == marks[i - 1].second + 1) {
            const double step = tones[i]->time - tones[i - 1]->time;
            const double excess =
                std::min(std::abs(step - 1), std::abs(step - (marks[i].time - marks[i - 1].time)));
            short_and_long[step > 1 ? 1 : 0] += excess > sound_limits::speed ? 1 : 0;
            seconds += step;
            ++steps;
        }
    }
    // A jump makes only one step wrong, but a wrong speed makes most of them so.
    if (const std::size_t wrong = std::ranges::max(short_and_long); wrong < 2 || 2 * wrong <= steps) {
        return std::nullopt;
    }
    return Fault{FaultKind::sound_damaged,
                 marks.front().place,
                 std::nullopt,
                 "the sound plays " + speed_text(static_cast<double>(steps) / seconds),
                 std::nullopt,
                 "speed"};
}

} // namespace

ToneFaults check_tones(std::span<const SecondMark> marks, std::vector<FoundTone> tones, SoundSpan span,
                       const Intent& intent) {
    std::ranges::sort(tones, {}, &FoundTone::time);
    ToneFaults found;
    std::vector<const FoundTone*> paired;
    for (const SecondMark& mark : marks) {
        if (paired.emplace_back(tone_at(mark, tones)) != nullptr && !found.worst_offset) {
            found.worst_offset = paired.back()->time - mark.time;
        }
    }
    SecondRuns timing(found.faults);
    SecondRuns levels(found.faults);
    double recent = found.worst_offset.value_or(0);
    for (std::size_t i = 0; i < marks.size(); ++i) {
        if (paired[i] != nullptr) {
            recent = paired[i]->time - marks[i].time;
            found.worst_offset =
                std::abs(recent) > std::abs(*found.worst_offset) ? recent : found.worst_offset;
        }
        timing.add(marks[i], timing_fault(marks[i], paired[i], recent, span, intent));
        levels.add(marks[i], paired[i] != nullptr ? level_fault(marks[i], *paired[i]) : std::nullopt);
    }
    timing.end();
    levels.end();
    const bool is_out_of_sync = std::ranges::count(found.faults, FaultKind::sound_offset, &Fault::kind) > 0;
    if (const auto fault = is_out_of_sync && !intent.is_live() ? tempo_fault(marks, paired) : std::nullopt) {
        found.faults.push_back(*fault);
    }
    const auto is_echo = [](const FoundTone& a, const FoundTone& b) {
        return a.pitch == b.pitch && b.time - a.time < 0.9;
    };
    if (std::ranges::adjacent_find(tones, is_echo) != tones.end() && 2 * tones.size() > 3 * marks.size() &&
        !intent.loops) {
        found.faults.push_back({FaultKind::sound_damaged,
                                {},
                                std::nullopt,
                                "the sound has an echo: each sync beep is heard more than once",
                                std::nullopt,
                                "echo"});
    }
    return found;
}

std::optional<Fault> pitch_fault(std::span<const SecondMark> marks, std::span<const PitchMeter::Tone> tones) {
    if (marks.empty() || tones.size() < std::min<std::size_t>(marks.size(), 2)) {
        return std::nullopt;
    }
    const SecondMark& first = *std::ranges::min_element(
        marks, {}, [&](const SecondMark& mark) { return std::abs(mark.time - tones.front().time); });
    std::vector<double> ratios;
    std::size_t in_tune = 0;
    for (const PitchMeter::Tone& tone : tones) {
        const std::size_t second = static_cast<std::size_t>(first.second) + ratios.size();
        ratios.push_back(tone.pitch / tone_pitches[second % tone_pitches.size()]);
        in_tune += std::ranges::any_of(
                       tone_pitches,
                       [&](int pitch) { return std::abs(tone.pitch / pitch - 1) < sound_limits::speed; })
                       ? 1U
                       : 0U;
    }
    const double ratio = quantile(ratios, 0.5);
    const auto agreeing = std::ranges::count_if(
        ratios, [ratio](double each) { return std::abs(each / ratio - 1) < sound_limits::speed; });
    // Tones that are in tune but belong to other seconds are early or late, and not at another pitch.
    if (std::abs(ratio - 1) <= sound_limits::speed || 2 * agreeing <= std::ssize(ratios) ||
        in_tune == tones.size()) {
        return std::nullopt;
    }
    std::string message = fmt::format("the sound's pitch is {:.1f}% too {}", 100 * std::abs(ratio - 1),
                                      ratio > 1 ? "high" : "low");
    // One tone alone does not show the speed.
    if (tones.size() > 1) {
        const double pace = static_cast<double>(tones.size() - 1) / (tones.back().time - tones.front().time);
        message += std::abs(pace - 1) < sound_limits::speed ? ", though its speed is right"
                                                            : ", and it plays " + speed_text(ratio);
    }
    return Fault{FaultKind::sound_damaged, first.place, std::nullopt, message, std::nullopt, "speed"};
}

} // namespace seedreel
