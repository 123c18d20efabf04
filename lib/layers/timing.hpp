#pragma once

// What a layer shows by the output time and the audio time. Keyframes play no part here. If the sound loops,
// the caller wraps the audio time.

#include "base/frame_time.hpp"
#include "layers/layer.hpp"

namespace seedreel {

inline constexpr std::string_view countdown_placeholder = "{countdown}";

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
bool is_steady(const Layer& layer, const FrameTime& from, const FrameTime& to);

LayerContent content_at(const Layer& layer, const FrameTime& clock);

/// By how much `show`, `fade` and the cues multiply the layer's opacity.
double visibility_at(const Layer& layer, const FrameTime& clock);

} // namespace seedreel
