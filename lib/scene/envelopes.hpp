#pragma once

#include "core/params/track.hpp"
#include "io/audio/analysis.hpp"

#include <map>
#include <optional>
#include <variant>

namespace seedreel {

/// A frequency band, given either by name or as its lowest and highest frequencies in hertz.
using BandChoice = std::variant<SoundBand, std::pair<double, double>>;

/// A cache of the measurements of one sound that a scene can react to: its loudness, smoothed in each way
/// that reactions ask for, and its spectra. Each is computed once, since the many rows of a table mostly ask
/// for the same ones.
class Envelopes {
public:
    struct Smoothing {
        BandChoice band;
        Fraction attack;
        Fraction release;
        /// The length after which the envelope repeats, if it does.
        std::optional<Fraction> loop;
        /// For an envelope that repeats, the time in the sound at which the envelope begins, in seconds.
        Fraction from = 0;
        /// For an envelope that repeats, whether the sound itself starts again when it ends.
        bool sound_loops = false;

        friend auto operator<=>(const Smoothing&, const Smoothing&) = default;
    };

    /// Makes the cache for audio tracks that play one after another. With no tracks, the sound is silence.
    explicit Envelopes(std::vector<Path> tracks = {}) : tracks_(std::move(tracks)) {}

    const Envelope& of(const Smoothing& smoothing);
    /// Returns the sound's spectrum with this many bars, smoothed with attack and release times in seconds.
    /// There must be at least one track.
    std::shared_ptr<const Spectrum> spectrum(int bars, const Fraction& attack, const Fraction& release);

private:
    const std::vector<float>& loudness_in(const BandChoice& band);

    std::vector<Path> tracks_;
    std::map<BandChoice, std::vector<float>> bands_;
    std::map<Smoothing, Envelope> made_;
    std::map<std::tuple<int, Fraction, Fraction>, std::shared_ptr<const Spectrum>> spectra_;
};

} // namespace seedreel
