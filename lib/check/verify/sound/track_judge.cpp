#include "check/verify/sound/track_judge.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

/// Returns whether two channels' faults are one fault of the whole track.
bool is_same_fault(const Fault& a, const Fault& b) {
    constexpr double same_milliseconds = 5;
    const auto end_of = [](const Fault& fault) { return fault.frames ? fault.frames->end : 0; };
    return a.kind == b.kind && a.variant == b.variant && end_of(a) == end_of(b) &&
           std::abs(a.time().value_or(0) - b.time().value_or(0)) < 1 &&
           std::abs(a.milliseconds.value_or(0) - b.milliseconds.value_or(0)) < same_milliseconds;
}

bool has_wrong_speed(const SoundVerdict& verdict) {
    return std::ranges::count(verdict.faults, "speed", &Fault::variant) > 0;
}

std::optional<Fault> length_fault(const SoundVerdict& verdict, const SoundReference& reference) {
    const double excess = verdict.overrun - reference.source_overrun;
    // A sound that lags also ends late, which is not reported as a second fault.
    const double unexplained = verdict.overrun - verdict.offset.value_or(0);
    // Encoders pad a sound, and recorders stop their tracks one after the other.
    const double most = 0.5 + 1 / reference.rate;
    if (std::min({std::abs(verdict.overrun), std::abs(excess), std::abs(unexplained)}) <= most) {
        return std::nullopt;
    }
    return Fault{FaultKind::sound_length, reference.last_frame, std::nullopt,
                 fmt::format("the sound ends {:.2f} s {} the picture", std::abs(verdict.overrun),
                             verdict.overrun > 0 ? "after" : "before"),
                 1000 * verdict.overrun};
}

} // namespace

void TrackJudge::add_samples(std::span<const double> samples, double time, SoundFormat format) {
    scan_.add_samples(samples, time, format);
    const auto count = static_cast<std::size_t>(format.channels);
    channels_.resize(count);
    std::vector<double> one_channel(samples.size() / count);
    for (std::size_t index = 0; index < count; ++index) {
        for (std::size_t i = 0; i < one_channel.size(); ++i) {
            one_channel[i] = samples[i * count + index];
        }
        channels_[index].tones.add_samples(one_channel, time, format.rate);
        channels_[index].pitches.add_samples(one_channel, time, format.rate);
    }
}

ToneFaults TrackJudge::judge_channel(std::size_t index, const SoundReference& reference) {
    std::vector<PitchMeter::Tone> pitches = channels_[index].pitches.tones();
    std::ranges::for_each(pitches, [&](PitchMeter::Tone& tone) { tone.time -= reference.start; });
    std::vector<FoundTone> tones = channels_[index].tones.finish();
    // A codec can upset the count of one tone's cycles, so a single count does not outweigh a tone that was
    // found at its right pitch.
    const bool can_trust_pitches = pitches.size() > 1 || tones.empty();
    // Tones at the wrong pitch would seem to be missing, with noise in their place.
    if (const auto fault = can_trust_pitches ? pitch_fault(reference.marks, pitches) : std::nullopt) {
        return {{*fault}, std::nullopt};
    }
    std::ranges::for_each(tones, [&](FoundTone& tone) { tone.time -= reference.start; });
    const SoundSpan span{scan_.first_sound().value_or(HUGE_VAL) - reference.start,
                         reference.last_frame.time.value_or(0)};
    ToneFaults found = check_tones(reference.marks, std::move(tones), span, reference.intent);
    for (const NoiseFinder::Noise& noise : scan_.noise_in(index)) {
        const double start = std::max(noise.start - reference.start, 0.0);
        found.faults.push_back(
            {FaultKind::sound_damaged, Place{floor_to_long(start * reference.rate), start}, std::nullopt,
             fmt::format(
                 "the sound has noise, such as hiss, hum or clicks, between the sync beeps, until {:.1f} s",
                 noise.end - reference.start),
             std::nullopt, "noise"});
    }
    return found;
}

void TrackJudge::judge_channels(const SoundReference& reference, SoundVerdict& verdict) {
    // Each fault is paired with the names of the channels that have it.
    std::vector<std::pair<Fault, Words>> faults;
    std::size_t judged = 0;
    for (std::size_t index = 0; index < channels_.size(); ++index) {
        if (!scan_.is_main(index)) {
            continue;
        }
        ++judged;
        const auto [found, offset] = judge_channel(index, reference);
        if (offset && std::abs(*offset) >= std::abs(verdict.offset.value_or(0))) {
            verdict.offset = offset;
        }
        for (const Fault& fault : found) {
            const auto same = std::ranges::find_if(
                faults, [&](const auto& each) { return is_same_fault(each.first, fault); });
            (same != faults.end() ? *same : faults.emplace_back(fault, Words()))
                .second.push_back(scan_.name_of(index));
        }
    }
    for (auto& [fault, names] : faults) {
        fault.is_in_some_channels = names.size() < judged;
        if (fault.is_in_some_channels) {
            fault.message = fmt::format("in the {} channel, {}", joined(names, " and "), fault.message);
        }
        verdict.faults.push_back(std::move(fault));
    }
    verdict.why_no_offset =
        has_wrong_speed(verdict) ? "the sync beeps have the wrong pitch" : "no whole sync beep was found";
}

SoundVerdict TrackJudge::finish(const SoundReference& reference) {
    SoundVerdict verdict;
    const auto add = [&verdict](const std::optional<Fault>& fault) {
        if (fault) {
            verdict.faults.push_back(*fault);
        }
    };
    if (reference.has_tones) {
        judge_channels(reference, verdict);
    } else {
        verdict.why_no_offset = "the source had a sound of its own, and no sync beeps";
        add(reference.source != nullptr ? scan_.fault_against(*reference.source) : std::nullopt);
    }
    verdict.overrun =
        scan_.end() - reference.start - reference.last_frame.time.value_or(0) - 1 / reference.rate;
    add(length_fault(verdict, reference));
    // Channels are told apart by their pitches, and one that is far quieter than the others counts as lost.
    if (const auto lost = has_wrong_speed(verdict)
                              ? std::nullopt
                              : scan_.channel_fault(reference.source, reference.has_tones)) {
        std::erase_if(verdict.faults, [](const Fault& fault) {
            return fault.variant == "quiet" && fault.is_in_some_channels;
        });
        add(lost);
    }
    add(scan_.polarity_fault(reference.source, reference.has_tones));
    return verdict;
}

} // namespace seedreel
