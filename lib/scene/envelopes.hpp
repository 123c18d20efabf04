#pragma once

#include "formats/audio/loudness.hpp"
#include "params/envelope.hpp"

#include <map>
#include <optional>

namespace seedreel {

/// The loudness of one sound, smoothed in each way that reactions ask for. Each is made once, since the
/// thousand rows of a table mostly ask for the same.
class Envelopes {
public:
    struct Smoothing {
        SoundBand band;
        Fraction attack;
        Fraction release;
        /// The length of the scene's loop, if it has one.
        std::optional<Fraction> loop;

        friend auto operator<=>(const Smoothing&, const Smoothing&) = default;
    };

    /// The default is silence.
    explicit Envelopes(Loudness loudness = {}) : loudness_(std::move(loudness)) {}

    const Envelope& of(const Smoothing& smoothing);

private:
    Loudness loudness_;
    std::map<Smoothing, Envelope> made_;
};

} // namespace seedreel
