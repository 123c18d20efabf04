#include "scene/shots.hpp"

#include "params/fields.hpp"
#include "scene/scene.hpp"

namespace seedreel {
namespace {

Field shot_scene_field(Value& source) {
    return {"a built-in name, a scene file, a picture or video with a recipe, or a table of the scene's keys",
            Value::Table{{"type", Value::List{"string", "object"}}, {"examples", Value::List{"pipes-clay"}}},
            [&source](const Value& value) {
                if (value.as<Value::Table>() == nullptr) {
                    read_text(value);
                }
                source = value;
            },
            [&source] { return to_toml(source) == to_toml(Value()) ? std::nullopt : std::optional(source); }};
}

} // namespace

Keys Shot::keys() {
    return {
        {"scene", shot_scene_field(source), "What it shows"},
        {"duration", field::optional(duration, field::duration),
         "How long until the next shot begins; the default is the scene's own"},
        {"transition", field::choice(transition, {"cut", "fade", "wipe"}),
         "How it takes over from the shot before"},
        {"transition_time", field::optional(transition_time, field::duration),
         "How long that takes; the default is half a second",
         Condition{R"(transition is not "cut")", [this] { return transition != ShotTransition::cut; }}},
        {"angle", field::real(angle, -360, 360), "Degrees clockwise from up, towards which a wipe runs",
         Condition{R"(transition is "wipe")", [this] { return transition == ShotTransition::wipe; }}},
        {"set", edits_field(set), "Replaces keys of the scene"},
    };
}

Scene Shot::scene_for(std::int64_t seed) const {
    const std::uint64_t sum =
        static_cast<std::uint64_t>(scene->settings.seed) + static_cast<std::uint64_t>(seed);
    return scene->with_seed(static_cast<std::int64_t>(sum & INT64_MAX));
}

FrameTime Shot::time_at(const FrameTime& edit_time, const Fraction& elapsed) const {
    FrameTime time = scene->settings.time_at(elapsed);
    time.audio = scene->settings.audio.empty() ? time.audio : edit_time.audio;
    return time;
}

Field shots_field(std::vector<Shot>& shots) {
    Field field = field::table_list("shots", shots, Shot::most, [](const Value& table, Shot& shot) {
        shot.where = table.where();
        if (table.find("scene") == nullptr) {
            throw InputError(table.where(), R"(a shot needs a "scene", such as scene = "pipes-clay")");
        }
    });
    field.schema["items"]["required"] = Value::List{"scene"};
    return field::with_example(field,
                               Value::List(1, Value::Table{{"scene", "pipes-clay"}, {"duration", "4s"}}));
}

std::size_t shot_at(std::span<const Shot> shots, const Fraction& time) {
    return static_cast<std::size_t>(std::ranges::upper_bound(shots, time, {}, &Shot::cue) - shots.begin()) -
           1;
}

} // namespace seedreel
