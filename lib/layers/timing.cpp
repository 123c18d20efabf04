#include "layers/timing.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

/// M:SS or H:MM:SS, rounded up.
std::string countdown_text(const Fraction& left) {
    const std::int64_t seconds = std::max<std::int64_t>(-(Fraction(0) - left).floor(), 0);
    return seconds < 3600 ? fmt::format("{}:{:02}", seconds / 60, seconds % 60)
                          : fmt::format("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

/// Both fades lie inside the span, and are shortened to half of it each if they must be.
double faded_within(const Fraction& start, const Fraction& end, const Fraction& fade, const Fraction& time) {
    if (time < start || time >= end) {
        return 0;
    }
    const double length = std::min(fade.real(), (end - start).real() / 2);
    return length > 0 ? saturate(std::min(time - start, end - time).real() / length) : 1;
}

} // namespace

bool is_steady(const Layer& layer, const FrameTime& from, const FrameTime& to) {
    if (layer.show && (to.output <= layer.show->first || from.output >= layer.show->second)) {
        return true;
    }
    const auto is_full = [&layer](const Fraction& start, const Fraction& end, const Fraction& first,
                                  const Fraction& last) {
        return first >= start + layer.fade && last <= end - layer.fade;
    };
    if (layer.heights ||
        (layer.show && !is_full(layer.show->first, layer.show->second, from.output, to.output))) {
        return false;
    }
    if (!layer.cues) {
        return !layer.countdown || from.output >= *layer.countdown;
    }
    const auto cue = std::ranges::upper_bound(layer.cues->cues(), from.audio, {}, &Cue::end);
    const bool sound_starts_again = to.audio - from.audio != to.output - from.output;
    return !sound_starts_again && (cue == layer.cues->cues().end() || to.audio <= cue->start ||
                                   is_full(cue->start, cue->end, from.audio, to.audio));
}

LayerContent content_at(const Layer& layer, const FrameTime& clock) {
    if (layer.spectrum) {
        return {"", layer.heights ? layer.heights->at(clock.audio.real())
                                  : std::vector<float>(static_cast<std::size_t>(*layer.spectrum))};
    }
    if (layer.countdown) {
        return {replaced(layer.text.value_or(std::string(countdown_placeholder)), countdown_placeholder,
                         countdown_text(*layer.countdown - clock.output)),
                {}};
    }
    const Cue* cue = layer.cues ? layer.cues->at(clock.audio) : nullptr;
    return {cue != nullptr ? cue->text : layer.text.value_or(""), {}};
}

double visibility_at(const Layer& layer, const FrameTime& clock) {
    const double shown =
        layer.show ? faded_within(layer.show->first, layer.show->second, layer.fade, clock.output) : 1;
    if (!layer.cues) {
        return shown;
    }
    const Cue* cue = layer.cues->at(clock.audio);
    return cue != nullptr ? std::min(shown, faded_within(cue->start, cue->end, layer.fade, clock.audio)) : 0;
}

} // namespace seedreel
