#include "render/selection.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

/// Rewrites one item of a list of frames in frame numbers, if it is a time or a range of times.
Value in_frame_numbers(const Value& item, const Scene& scene) {
    const std::string text =
        item.as<std::string>() != nullptr ? replaced(*item.as<std::string>(), "\u2013", "-") : "";
    const std::size_t stride = std::min(text.find(':'), text.size());
    const auto ends = split(std::string_view(text).substr(0, stride), '-');
    if (ends.size() > 2 || std::ranges::none_of(ends, has_time_unit)) {
        return item;
    }
    const auto frames_until = [&](std::string_view time) {
        if (!has_time_unit(time) && trimmed(time) != "0") {
            throw InputError(fmt::format(
                "{} mixes a time with a frame number; give both ends a unit, as in 2s-4s", in_quotes(text)));
        }
        return read_time(in_beats_of(scene, trimmed(time))) * scene.settings.fps;
    };
    if (ends.size() == 1) {
        return fmt::format("{}{}", frames_until(ends[0]).floor(), text.substr(stride));
    }
    const std::int64_t first = frames_until(ends[0]).ceil();
    const std::int64_t end = frames_until(ends[1]).ceil();
    if (end <= first) {
        throw InputError(
            fmt::format("no frame begins in {}; a range of times runs forwards, and excludes its end time",
                        in_quotes(text)));
    }
    return fmt::format("{}-{}{}", first, end - 1, text.substr(stride));
}

} // namespace

NumberList read_frames(const Value& value, const Scene& scene) {
    Value::List items = read_items(value);
    for (Value& item : items) {
        item = in_frame_numbers(item, scene);
    }
    return NumberList::read(items.empty() ? value : items);
}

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
                        located("--frames", [&] { return Selection(scene, read_frames(*frames, scene)); }))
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
