#pragma once

// What a layer shows by the output's own clock, which knows nothing of `start`, loops or keyframes.

#include "layers/layer.hpp"

namespace seedreel {

inline constexpr std::string_view countdown_placeholder = "{countdown}";

/// In seconds.
struct LayerClock {
    /// Since the output's frame 0.
    Fraction output;
    /// The same moment for captions, and in the sound.
    Fraction captions = 0;
    Fraction sound = 0;
};

struct LayerContent {
    /// A text's words, or a spectrum's heights.
    std::string words;
    std::vector<float> heights;

    friend bool operator==(const LayerContent&, const LayerContent&) = default;
};

inline bool is_timed(const Layer& layer) {
    return layer.show || layer.countdown || layer.captions || layer.spectrum;
}

/// Whether the clock leaves the layer as it is from one time up to another, which itself does not count.
bool is_steady(const Layer& layer, const LayerClock& from, const LayerClock& to);

LayerContent content_at(const Layer& layer, const LayerClock& clock);

/// By how much `show`, `fade` and the cues multiply the layer's opacity.
double visibility_at(const Layer& layer, const LayerClock& clock);

} // namespace seedreel
