#include "check/verify/sound/scan.hpp"

#include "check/verify/sound/decibels.hpp"
#include "check/verify/sound/limits.hpp"
#include "core/base/math.hpp"

#include <fmt/format.h>

#include <numeric>
#include <utility>

namespace seedreel {
namespace {

constexpr std::array channel_names{"left", "right", "centre", "subwoofer", "back left", "back right"};
/// The number of analysis windows in a second. At this length, a window holds whole cycles of every channel's
/// pitch, and at least one window lies wholly inside each tone.
constexpr int windows_a_second = 20;

/// Returns one of all the pitches that a stamp's sound has: first `channel_pitches`, and then `tone_pitches`.
int stamp_pitch(std::size_t index) {
    return index < channel_pitches.size() ? channel_pitches[index]
                                          : tone_pitches[index - channel_pitches.size()];
}

Fault whole_sound_fault(FaultKind kind, const std::string& message, const std::string& variant) {
    return {kind, {}, std::nullopt, message, std::nullopt, variant};
}

} // namespace

void SoundScan::LongestRun::add(double start, bool passes) {
    if (passes) {
        since = since.value_or(start);
    } else if (const auto began = std::exchange(since, std::nullopt); began && start - *began > length) {
        time = *began;
        length = start - *began;
    }
}

void SoundScan::add_samples(std::span<const double> samples, double time, SoundFormat format) {
    const auto count = static_cast<std::size_t>(format.channels);
    if (std::exchange(rate_, format.rate) != format.rate || channels_.size() != count) {
        channels_.assign(count, {});
        sample_count_ = 0;
        for (std::size_t i = 0; i < goertzel_coefficients_.size(); ++i) {
            goertzel_coefficients_[i] = 2 * direction(static_cast<double>(stamp_pitch(i)) / rate_).x;
        }
    }
    constexpr double audible = 1e-3;
    const auto loud = first_sound_ ? samples.end() : std::ranges::find_if(samples, [](double sample) {
        return std::abs(sample) > audible;
    });
    if (loud != samples.end()) {
        first_sound_ = time + static_cast<double>(loud - samples.begin()) / (rate_ * format.channels);
    }
    end_ = time + static_cast<double>(samples.size()) / (rate_ * format.channels);
    sample_count_ += static_cast<double>(samples.size()) / format.channels;
    for (std::size_t index = 0; index < count; ++index) {
        Channel& channel = channels_[index];
        for (std::size_t i = index; i < samples.size(); i += count) {
            const double step = samples[i] - std::exchange(channel.last_sample, samples[i]);
            channel.energy += samples[i] * samples[i];
            channel.step_energy += step * step;
            channel.product += samples[i] * samples[i - index];
            channel.clipped += std::abs(samples[i]) > 0.99 ? 1 : 0;
            channel.window.push_back(samples[i]);
            if (std::ssize(channel.window) == rate_ / windows_a_second) {
                analyse_window(channel, time + static_cast<double>(i) / (rate_ * format.channels));
                channel.window.clear();
            }
        }
    }
}

/// Analyses a channel's full window of samples. It measures each of the stamp's pitches with Goertzel's
/// algorithm. `end` is the time at which the window ends.
void SoundScan::analyse_window(Channel& channel, double end) const {
    const auto length = static_cast<double>(channel.window.size());
    const double energy =
        std::inner_product(channel.window.begin(), channel.window.end(), channel.window.begin(), 0.0);
    const double start = end - length / rate_;
    constexpr double silence = 1e-7;
    constexpr double faint = 1e-4;
    channel.silence.add(start, energy < silence * length);
    channel.pause.add(start, energy < faint * length);
    if (energy < silence * length) {
        channel.noise.add_window(start, end, 0, 0);
        return;
    }
    std::array<double, std::tuple_size_v<decltype(goertzel_coefficients_)>> last{};
    auto before = last;
    for (const double sample : channel.window) {
        for (std::size_t i = 0; i < goertzel_coefficients_.size(); ++i) {
            before[i] = std::exchange(last[i], sample + goertzel_coefficients_[i] * last[i] - before[i]);
        }
    }
    // A tone that straddles two windows fills at least half of one of them, and clipping takes a little more.
    double best_purity = 0.3;
    int best_pitch = 0;
    for (std::size_t i = 0; i < goertzel_coefficients_.size(); ++i) {
        const double power =
            last[i] * last[i] + before[i] * before[i] - goertzel_coefficients_[i] * last[i] * before[i];
        const double purity = 2 * power / (length * energy);
        if (constexpr double alone = 0.7; purity > alone && i < channel_pitches.size()) {
            channel.tone_amplitudes[i] = std::max(channel.tone_amplitudes[i], 2 * std::sqrt(power) / length);
        }
        if (purity > best_purity) {
            best_purity = purity;
            best_pitch = stamp_pitch(i);
        }
    }
    channel.noise.add_window(start, end, energy / length, best_pitch);
}

const SoundScan::Channel& SoundScan::loudest_channel() const {
    return *std::ranges::max_element(channels_, {}, &Channel::energy);
}

bool SoundScan::is_main(std::size_t channel) const {
    if (channels_.size() <= 2) {
        return !is_silent(channel);
    }
    // A subwoofer has no high tones, and a mix up to surround puts only faint ones at the back.
    const bool is_subwoofer = channels_.size() >= 6 && channel == subwoofer_channel;
    return !is_subwoofer && channels_[channel].energy >= 0.01 * loudest_channel().energy;
}

std::string SoundScan::name_of(std::size_t channel) const {
    const bool has_name = channel < 2 || (channels_.size() >= 6 && channel < 6);
    return has_name ? channel_names[channel] : fmt::format("number {}", channel + 1);
}

double SoundScan::correlation(std::size_t channel) const {
    return channels_[channel].product / (std::sqrt(channels_[channel].energy * channels_[0].energy) + 1e-12);
}

std::optional<Fault> SoundScan::polarity_fault(const SoundScan* source, bool has_tones) const {
    // A matrixed mix down, such as Dolby Pro Logic's, inverts the back channels on purpose.
    const bool was_surround = source != nullptr ? source->channels_.size() > 2 : has(4) || has(5);
    if ((!has_tones && source == nullptr) || (was_surround && channels_.size() == 2) || !is_main(0)) {
        return std::nullopt;
    }
    Words inverted;
    Words upright{name_of(0)};
    for (std::size_t channel = 1; channel < channels_.size(); ++channel) {
        const bool was_inverted =
            source != nullptr && channel < source->channels_.size() && source->correlation(channel) < 0;
        if (is_main(channel)) {
            (correlation(channel) < sound_limits::inverted && !was_inverted ? inverted : upright)
                .push_back(name_of(channel));
        }
    }
    if (inverted.empty()) {
        return std::nullopt;
    }
    return whole_sound_fault(
        FaultKind::sound_damaged,
        fmt::format("the {} channel is inverted in polarity against the {}, so they cancel in a mono downmix",
                    joined(inverted.size() <= upright.size() ? inverted : upright, " and "),
                    channels_.size() == 2 ? "left" : "others"),
        "inverted");
}

std::optional<Fault> SoundScan::fault_against(const SoundScan& source) const {
    if (!source.first_sound_) {
        return std::nullopt;
    }
    const auto power = [](const SoundScan& scan) {
        return scan.loudest_channel().energy / scan.sample_count_ + 1e-15;
    };
    const auto clipped = [](const SoundScan& scan) {
        return scan.loudest_channel().clipped / scan.sample_count_;
    };
    const auto brightness = [](const SoundScan& scan) {
        return scan.rate_ * std::sqrt(scan.loudest_channel().step_energy / scan.loudest_channel().energy);
    };
    if (const double loss = decibels_of(power(source) / power(*this)); loss > sound_limits::quieter) {
        return whole_sound_fault(FaultKind::sound_damaged,
                                 first_sound_
                                     ? fmt::format("the sound is {:.0f} dB quieter than the source's", loss)
                                     : "the sound is silent, and the source's is not",
                                 "quiet");
    }
    if (clipped(*this) > 3 * clipped(source) + sound_limits::clipped_share) {
        return whole_sound_fault(
            FaultKind::sound_damaged,
            fmt::format("the sound is clipped in {:.1f}% of its samples", 100 * clipped(*this)), "clipped");
    }
    if (brightness(*this) > sound_limits::brighter * brightness(source)) {
        return whole_sound_fault(FaultKind::sound_damaged,
                                 "the sound has hiss or crackle that is not in the source", "noise");
    }
    const LongestRun& gap = loudest_channel().silence;
    const LongestRun& pause = source.loudest_channel().pause;
    // A source that is played twice joins the pause at its end to the one at its start.
    const double last_pause = source.end_ - pause.since.value_or(source.end_);
    if (gap.time > first_sound_ && gap.length > pause.length + last_pause + sound_limits::longer_silence) {
        return whole_sound_fault(
            FaultKind::sound_missing,
            fmt::format(
                "the sound drops out for {:.1f} s, {:.1f} s after it begins; the source has no such gap",
                gap.length, gap.time - first_sound_.value_or(0)),
            "dropout");
    }
    return std::nullopt;
}

bool SoundScan::carries(std::size_t channel, std::size_t tone) const {
    double loudest = 0;
    for (const Channel& each : channels_) {
        loudest = std::max(loudest, std::ranges::max(each.tone_amplitudes));
    }
    // A codec lets a little of one channel into another.
    return channels_[channel].tone_amplitudes[tone] > 0.15 * loudest;
}

bool SoundScan::has(std::size_t tone) const {
    for (std::size_t channel = 0; channel < channels_.size(); ++channel) {
        if (carries(channel, tone)) {
            return true;
        }
    }
    return false;
}

bool SoundScan::is_silent(std::size_t channel) const {
    return channels_[channel].energy < 1e-4 * loudest_channel().energy;
}

std::string SoundScan::routing_error(std::size_t tone) const {
    const bool is_surround = channels_.size() >= 6;
    if (!has(tone)) {
        // A mix down to stereo leaves the subwoofer out.
        return tone == subwoofer_channel && !is_surround ? "" : "lost";
    }
    // In stereo, the back channels belong on their own sides.
    const bool has_a_side = tone < 2 || tone == 4 || tone == 5;
    const bool has_a_place = is_surround ? tone < 6 : channels_.size() == 2 && has_a_side;
    const std::size_t place = is_surround ? tone : tone % 2;
    // 7.1 has two pairs at the back.
    if (!has_a_place || carries(place, tone) ||
        (channels_.size() == 8 && tone >= 4 && carries(tone + 2, tone))) {
        return "";
    }
    std::size_t found = 0;
    while (!carries(found, tone)) {
        ++found;
    }
    return fmt::format("moved to the {} channel", found < 6 ? channel_names[found] : "side");
}

std::optional<Fault> SoundScan::channel_fault(const SoundScan* source, bool has_tones) const {
    Words wrongs;
    // If the source is not known, its number of channels is inferred from the tones that remain.
    const SoundScan& known = source != nullptr ? *source : *this;
    const bool was_surround = known.has(2) || known.has(subwoofer_channel) || known.has(4) || known.has(5);
    const std::size_t tones =
        !has_tones || !first_sound_ ? 0 : (was_surround ? 6 : (known.has(0) || known.has(1) ? 2 : 0));
    for (std::size_t tone = 0; tone < tones; ++tone) {
        const std::string misrouting = routing_error(tone);
        if (!misrouting.empty() &&
            (source == nullptr || (source->has(tone) && source->routing_error(tone) != misrouting))) {
            wrongs.push_back(fmt::format("the {} channel is {}", channel_names[tone], misrouting));
        }
    }
    const bool has_stereo_source = source != nullptr && source->channels_.size() >= 2;
    for (std::size_t side = 0; side < 2 && channels_.size() == 2 && tones == 0; ++side) {
        if (is_silent(side) &&
            (has_stereo_source ? !source->is_silent(side) : has_tones || source != nullptr)) {
            wrongs.push_back(fmt::format("the {} channel is silent", channel_names[side]));
        }
    }
    const std::string message = joined(wrongs, ", ");
    return wrongs.empty() ? std::nullopt
                          : std::optional(whole_sound_fault(FaultKind::channels, message, message));
}

} // namespace seedreel
