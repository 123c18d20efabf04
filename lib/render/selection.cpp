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
            frames_.last(), time_text(scene.settings.duration), fps_.text(), count - 1));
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
