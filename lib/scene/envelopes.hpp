#pragma once

#include "core/params/track.hpp"
#include "io/audio/analysis.hpp"

#include <map>
#include <optional>
#include <variant>

namespace seedreel {

/// A band by its name, or between two pitches in hertz.
using BandChoice = std::variant<SoundBand, std::pair<double, double>>;

/// What pictures can follow in one sound: its loudness, smoothed in each way that reactions ask for, and its
/// spectra. Each is made once, since the thousand rows of a table mostly ask for the same.
class Envelopes {
public:
    struct Smoothing {
        BandChoice band;
        Fraction attack;
        Fraction release;
        /// The length after which the envelope repeats, if it does.
        std::optional<Fraction> loop;
        /// For such an envelope: where in the sound it begins, and whether the sound itself begins again.
        Fraction from = 0;
        bool sound_loops = false;

        friend auto operator<=>(const Smoothing&, const Smoothing&) = default;
    };

    /// With no tracks, it is silence.
    explicit Envelopes(std::vector<Path> tracks = {}) : tracks_(std::move(tracks)) {}

    const Envelope& of(const Smoothing& smoothing);
    /// There must be tracks.
    std::shared_ptr<const Spectrum> spectrum(int bars, const Fraction& attack, const Fraction& release);

private:
    const std::vector<float>& loudness_in(const BandChoice& band);

    std::vector<Path> tracks_;
    std::map<BandChoice, std::vector<float>> bands_;
    std::map<Smoothing, Envelope> made_;
    std::map<std::tuple<int, Fraction, Fraction>, std::shared_ptr<const Spectrum>> spectra_;
};

} // namespace seedreel
