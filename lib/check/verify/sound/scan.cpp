#include "check/verify/sound_scan.hpp"

#include "core/base/math.hpp"

#include <fmt/format.h>

#include <numeric>
#include <utility>

namespace seedreel {
namespace {

constexpr std::array channel_names{"left", "right", "centre", "subwoofer", "back left", "back right", "only"};
/// The number of analysis windows in a second. At this length, a window holds whole cycles of every channel's
/// pitch, and at least one window lies wholly inside each tone.
constexpr int windows_a_second = 20;

} // namespace

void SoundScan::add_samples(std::span<const double> samples, double time, SoundFormat format) {
    const auto count = static_cast<std::size_t>(format.channels);
    if (std::exchange(rate_, format.rate) != format.rate || channels_.size() != count) {
        channels_.assign(count, {});
        std::ranges::transform(channel_pitches, steps_.begin(), [&](int pitch) {
            return 2 * direction(static_cast<double>(pitch) / rate_).x;
        });
    }
    constexpr double audible = 1e-3;
    const auto loud = first_sound_ ? samples.end() : std::ranges::find_if(samples, [](double sample) {
        return std::abs(sample) > audible;
    });
    if (loud != samples.end()) {
        first_sound_ = time + static_cast<double>(loud - samples.begin()) / (rate_ * format.channels);
    }
    end_ = time + static_cast<double>(samples.size()) / (rate_ * format.channels);
    for (std::size_t index = 0; index < count; ++index) {
        Channel& channel = channels_[index];
        for (std::size_t i = index; i < samples.size(); i += count) {
            channel.window.push_back(samples[i]);
            if (std::ssize(channel.window) == rate_ / windows_a_second) {
                analyse_window(channel);
                channel.window.clear();
            }
        }
    }
}

/// Analyses a channel's full window of samples. It adds up the energy, and measures each of `channel_pitches`
/// with Goertzel's algorithm.
void SoundScan::analyse_window(Channel& channel) const {
    const auto length = static_cast<double>(channel.window.size());
    const double energy =
        std::inner_product(channel.window.begin(), channel.window.end(), channel.window.begin(), 0.0);
    channel.energy += energy;
    if (constexpr double silence = 1e-7; energy < silence * length) {
        return;
    }
    std::array<double, channel_pitches.size()> last{};
    std::array<double, channel_pitches.size()> before{};
    for (const double sample : channel.window) {
        for (std::size_t i = 0; i < steps_.size(); ++i) {
            before[i] = std::exchange(last[i], sample + steps_[i] * last[i] - before[i]);
        }
    }
    for (std::size_t i = 0; i < steps_.size(); ++i) {
        const double power = last[i] * last[i] + before[i] * before[i] - steps_[i] * last[i] * before[i];
        if (constexpr double least_purity = 0.7; 2 * power > least_purity * length * energy) {
            channel.tone_amplitudes[i] = std::max(channel.tone_amplitudes[i], 2 * std::sqrt(power) / length);
        }
    }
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
    return channels_[channel].energy <
           1e-4 * std::ranges::max_element(channels_, {}, &Channel::energy)->energy;
}

std::string SoundScan::fate_of(std::size_t tone) const {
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
    return fmt::format("in the {} one's place", found < 6 ? channel_names[found] : "side");
}

void SoundScan::check_channels(const SoundScan* source, bool has_tones, FaultLog& log) const {
    Words wrongs;
    // If the source is not known, its number of channels is inferred from the tones that remain.
    const SoundScan& known = source != nullptr ? *source : *this;
    const bool was_surround = known.has(2) || known.has(subwoofer_channel) || known.has(4) || known.has(5);
    const std::size_t tones =
        !has_tones || !first_sound_ ? 0 : (was_surround ? 6 : (known.has(0) || known.has(1) ? 2 : 0));
    for (std::size_t tone = 0; tone < tones; ++tone) {
        const std::string fate = fate_of(tone);
        if (!fate.empty() && (source == nullptr || (source->has(tone) && source->fate_of(tone) != fate))) {
            wrongs.push_back(fmt::format("the {} channel is {}", channel_names[tone], fate));
        }
    }
    const bool has_stereo_source = source != nullptr && source->channels_.size() >= 2;
    for (std::size_t side = 0; side < 2 && channels_.size() == 2 && tones == 0; ++side) {
        if (is_silent(side) &&
            (has_stereo_source ? !source->is_silent(side) : has_tones || source != nullptr)) {
            wrongs.push_back(fmt::format("the {} channel is silent", channel_names[side]));
        }
    }
    if (!wrongs.empty()) {
        log.add({FaultKind::channels,
                 {},
                 std::nullopt,
                 joined(wrongs, ", "),
                 std::nullopt,
                 joined(wrongs, ", ")});
    }
}

} // namespace seedreel
