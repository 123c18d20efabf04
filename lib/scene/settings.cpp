#include "scene/settings.hpp"

#include "params/fields.hpp"

namespace seedreel {

Keys Settings::keys() {
    return {
        {"seed", field::integer(seed, 0, INT64_MAX), "Chooses everything that is random"},
        {"size", field::size(size), "The frame's size in pixels"},
        {"fps", field::rate(fps), "Frames a second; 23.976, 29.97 and 59.94 mean the x/1001 rates"},
        {"duration", field::duration(duration), R"(The length, such as "10s", "500ms", "2m" or "1:30")"},
        {"start", field::time(start), "The scene time of frame 0"},
        {"loop", field::boolean(loop), "Makes the simulation return to its first state after the duration"},
        {"background", field::automatic(background, field::color), "What lies behind everything"},
        {"antialias", field::boolean(antialias), "Smooths edges"},
        {"at", field::optional(at, field::time),
         "The time after start that a still shows, unless a flag chooses frames"},
    };
}

std::int64_t Settings::frame_count() const { return std::max<std::int64_t>((duration * fps).round(), 1); }

Vec2 Settings::half_view() const {
    const double unit = size.short_side();
    return {size.width / unit, size.height / unit};
}

} // namespace seedreel
