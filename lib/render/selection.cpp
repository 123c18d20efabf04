#include "render/selection.hpp"

#include <fmt/format.h>

namespace seedreel {

Selection::Selection(const Scene& scene)
    : Selection(scene, NumberList(0, scene.settings.frame_count() - 1)) {}

Selection::Selection(const Scene& scene, NumberList frames)
    : frames_(std::move(frames)), fps_(scene.settings.fps) {
    if (const std::int64_t count = scene.settings.frame_count(); frames_.last() >= count) {
        throw InputError(fmt::format(
            "frame {} is past the end: {} at {} fps has frames 0 to {}; lengthen the duration, or use --at",
            frames_.last(), time_text(scene.settings.length()), fps_.text(), count - 1));
    }
}

Selection::Selection(const Scene& scene, const Fraction& at) : fps_(scene.settings.fps), at_(at) {
    require_showable(scene, at);
    const std::int64_t frame = (at * fps_).floor();
    frames_ = NumberList(frame, frame);
}

Selection Selection::still_or(const Scene& scene, const Selection& otherwise) {
    return scene.settings.at ? Selection(scene, *scene.settings.at) : otherwise;
}

std::optional<Selection> FrameChoice::of(const Scene& scene) const {
    if (at && frames) {
        throw InputError("--at and --frames both choose frames; give one of them");
    }
    if (at) {
        return located("--at", [&] { return Selection(scene, read_time(in_beats_of(scene, *at))); });
    }
    return frames ? std::optional(
                        located("--frames", [&] { return Selection(scene, NumberList::read(*frames)); }))
                  : std::nullopt;
}

Value in_beats_of(const Scene& scene, Value value) {
    value.set_beat(scene.settings.beat());
    return value;
}

void require_showable(const Scene& scene, const Fraction& offset) {
    Diagnostics errors;
    for (const Conflict& conflict : scene.conflicts(offset)) {
        if (!conflict.is_warning) {
            errors.push_back({"", conflict.message});
        }
    }
    throw_if_any(errors);
}

} // namespace seedreel
