#include "scene/sequence.hpp"

#include <fmt/format.h>

namespace seedreel {

std::int64_t Shot::seed_in(std::int64_t sequence_seed) const {
    const std::uint64_t sum =
        static_cast<std::uint64_t>(scene.settings.seed) + static_cast<std::uint64_t>(sequence_seed);
    return static_cast<std::int64_t>(sum & INT64_MAX);
}

FrameTime Shot::time_at(const FrameTime& sequence_time, const Fraction& elapsed) const {
    FrameTime time = scene.settings.time_at(elapsed);
    time.audio = scene.settings.audio.empty() ? time.audio : sequence_time.audio;
    return time;
}

std::size_t Sequence::index_at(const Fraction& time) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(shots, time, {}, &Shot::start) - shots.begin()) -
           1;
}

std::size_t Sequence::last_shown(const Settings& settings) const {
    return index_at(settings.duration - 1 / settings.fps / 2);
}

bool Sequence::crosses_loop_point(const Settings& settings, std::size_t index) const {
    return settings.loop &&
           (settings.start != 0 || (index == last_shown(settings) && shots.front().transition_time > 0));
}

Fraction Sequence::time_shown(std::size_t index, const Fraction& end) const {
    const Shot& shot = shots[index];
    const bool runs_to_end = index + 1 == shots.size();
    return (runs_to_end ? std::max(end - shot.start, shot.duration) : shot.duration) +
           after(index).transition_time;
}

std::optional<AudioLoop> Sequence::audio_loop(const Settings& settings, std::size_t index) const {
    const Settings& shot = shots[index].scene.settings;
    if (settings.is_repeated()) {
        return std::nullopt;
    }
    if (crosses_loop_point(settings, index)) {
        return AudioLoop{settings.audio_start(), settings.duration};
    }
    if (shot.loop && time_shown(index, settings.end_time()) <= shot.duration && shot.audio_start() >= 0) {
        return AudioLoop{shot.audio_start(), shot.duration};
    }
    return std::nullopt;
}

std::vector<Conflict> Sequence::conflicts(const Settings& settings, const Fraction& latest) const {
    std::vector<Conflict> found;
    if (settings.strongest_lens().aperture > 0) {
        found.push_back({"lens.aperture",
                         R"(an edit has no depth to blur by; give a shot set = { "lens.aperture" = 0.02 })"});
    }
    if (settings.animation.find("background")) {
        found.push_back({"keyframes", "an edit's background cannot change; keyframe that of a shot"});
    }
    for (std::size_t i = 0; i < shots.size(); ++i) {
        const Scene scene = shots[i].scene.with_seed(shots[i].seed_in(settings.seed));
        for (const Conflict& conflict : scene.conflicts(time_shown(i, latest))) {
            if (!conflict.is_warning) {
                found.push_back({"shots", fmt::format("in shot {}: {}", i + 1, conflict.message)});
            }
        }
    }
    return found;
}

} // namespace seedreel
