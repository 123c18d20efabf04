#include "scene/shot_keys.hpp"

#include "params/fields.hpp"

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

Keys ShotKeys::keys() {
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

Field shots_field(std::vector<ShotKeys>& shots) {
    Field field = field::table_list("shots", shots, ShotKeys::most, [](const Value& table, ShotKeys& shot) {
        shot.where = table.where();
        if (table.find("scene") == nullptr) {
            throw InputError(table.where(), R"(a shot needs a "scene", such as scene = "pipes-clay")");
        }
    });
    field.schema["items"]["required"] = Value::List{"scene"};
    return field::with_example(field,
                               Value::List(1, Value::Table{{"scene", "pipes-clay"}, {"duration", "4s"}}));
}

} // namespace seedreel
