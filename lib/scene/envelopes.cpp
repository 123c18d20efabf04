#include "scene/envelopes.hpp"

#include "core/base/math.hpp"
#include "io/audio/sound_edit.hpp"

namespace seedreel {
namespace {

/// Makes an envelope from a band's loudness, by applying attack and release. A loop is processed twice, so
/// that its start continues from the level at its end.
Envelope smoothed(std::span<const float> band, const Envelopes::Smoothing& how) {
    const double seconds = how.loop
                               ? how.loop->real()
                               : static_cast<double>(band.size()) / loudness_rate + 10 * how.release.real();
    std::vector<float> samples(static_cast<std::size_t>(std::max(round_to_int(seconds * loudness_rate), 1)));
    const double rise = 1 / (1 + how.attack.times(loudness_rate));
    const double fall = 1 / (1 + how.release.times(loudness_rate));
    const auto first = static_cast<std::size_t>((how.from * loudness_rate).round());
    double level = 0;
    for (int pass = how.loop ? 0 : 1; pass < 2; ++pass) {
        for (std::size_t i = 0; i < samples.size(); ++i) {
            const std::size_t slot = how.sound_loops && !band.empty() ? (first + i) % band.size() : first + i;
            const double loudness = slot < band.size() ? band[slot] : 0;
            level = mix(level, loudness, loudness > level ? rise : fall);
            // Silence must come to exactly 0, so that a static image is not drawn again.
            constexpr double inaudible = 1e-3;
            samples[i] = static_cast<float>(std::max((level - inaudible) / (1 - inaudible), 0.0));
        }
    }
    const double length = how.loop ? seconds : static_cast<double>(samples.size()) / loudness_rate;
    return {std::move(samples), length,
            how.loop ? Envelope::Repeats::before_and_after : Envelope::Repeats::never};
}

} // namespace

const std::vector<float>& Envelopes::loudness_in(const BandChoice& band) {
    if (!bands_.contains(band) && !tracks_.empty()) {
        if (const auto* hertz = std::get_if<1>(&band)) {
            bands_[band] = measure_band(*open_tracks(tracks_), hertz->first, hertz->second);
        } else {
            Loudness named = measure_loudness(*open_tracks(tracks_));
            for (std::size_t i = 0; i < named.size(); ++i) {
                bands_[static_cast<SoundBand>(i)] = std::move(named[i]);
            }
        }
    }
    return bands_[band];
}

std::shared_ptr<const Spectrum> Envelopes::spectrum(int bars, const Fraction& attack,
                                                    const Fraction& release) {
    std::shared_ptr<const Spectrum>& made = spectra_[{bars, attack, release}];
    if (!made) {
        made = std::make_shared<const Spectrum>(
            Spectrum(*open_tracks(tracks_), bars).smoothed(attack.real(), release.real()));
    }
    return made;
}

const Envelope& Envelopes::of(const Smoothing& smoothing) {
    if (!made_.contains(smoothing)) {
        made_.emplace(smoothing, smoothed(loudness_in(smoothing.band), smoothing));
    }
    return made_.at(smoothing);
}

} // namespace seedreel
