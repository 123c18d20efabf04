#include "kinds/pipes/options.hpp"

#include "core/params/fields.hpp"
#include "core/params/track.hpp"

#include <fmt/format.h>

namespace seedreel::pipes {
namespace {

constexpr int max_grid_side = 256;

Field grid_field(Cell& grid) {
    int side = 0;
    return {"[x, y, z], each 1 to 256",
            Value::Table{{"type", Value::List{"array", "string"}},
                         {"items", field::integer(side, 1, max_grid_side).schema},
                         {"minItems", 3},
                         {"maxItems", 3}},
            [&grid](const Value& value) {
                const Value::List sides = read_extents(value, grid.size());
                if (sides.empty()) {
                    throw InputError(fmt::format(
                        "expected three numbers, such as [20, 12, 12], not {}",
                        value.as<Value::List>() != nullptr ? in_quotes(to_toml(value)) : shown(value)));
                }
                std::ranges::transform(sides, grid.begin(), [](const Value& item) {
                    return static_cast<int>(read_integer(item, 1, max_grid_side));
                });
            },
            [&grid] { return list_of(grid); }};
}

} // namespace

Keys Options::keys() {
    const Condition fitted{R"(grid is "auto")", [this] { return !grid; }};
    const Condition in_rounds{R"(cycle is "rounds")", [this] { return cycle == Cycle::rounds; }};
    const Condition gradual{R"(transition is "fade", "dissolve" or "retract" and cycle is "rounds")",
                            [this] { return transition != Transition::cut && cycle == Cycle::rounds; }};
    const Condition orbiting{R"(camera is "orbit")", [this] { return camera == CameraMode::orbit; }};
    const Condition manual{R"(camera is "manual")", [this] { return camera == CameraMode::manual; }};
    const Condition flying{R"(camera is "fly")", [this] { return camera == CameraMode::fly; }};
    const Condition free{R"(camera is "manual" or "fly")", [this] { return has_free_camera(); }};

    const Condition in_studio{R"(lighting is "studio")", [this] { return lighting == Lighting::studio; }};
    using field::keyed;
    const auto layout = [](Field field) {
        return field::fixed(std::move(field), "the pipes' paths are worked out ahead from it");
    };
    const auto timing = [](Field field) {
        return field::fixed(std::move(field), "it is a length of time, and every round has the same");
    };
    const auto real_from = [](double low, double high) {
        return [low, high](double& member) { return field::real(member, low, high); };
    };
    Keys all{
        {"grid", layout(field::automatic(grid, grid_field)),
         "The world's size in cells; auto follows the aspect ratio"},
        {"grid_side", layout(field::integer(grid_side, 1, max_grid_side)),
         "Cells along the frame's short side", fitted},
        {"grid_depth", layout(field::integer(grid_depth, 1, max_grid_side)), "Cells from front to back",
         fitted},
        {"speed", field::integrated(field::real(speed, 0.01, 1000)), "Cells a second that a pipe grows"},
        {"straight_weight", layout(field::real(straight_weight, 0, 1000)),
         "The odds of going straight on, against 1 for each turn"},
        {"max_length", layout(field::integer(max_length, 1, 100'000)), "The most cells in a pipe"},
        {"pipes_per_round", layout(field::integer(pipes_per_round, 1, 10'000)),
         "How many pipes grow before the grid is cleared; an endless cycle holds this many pipes of "
         "max_length"},
        {"concurrent", layout(field::integer(concurrent, 1, 256)), "Pipes that grow at once"},
        {"radius", field::look(keyed(field::real(radius, 0.02, 0.5))), "A pipe's radius in cells"},
        {"colors", field::look(keyed(field::between(colors, std::mem_fn(&Palette::field)))),
         "The pipes' colours"},
        {"joints", field::look(field::choice(joints, {"elbow", "ball", "mixed"})), "The shape of a turn"},
        {"ends", field::look(field::choice(ends, {"ball", "round", "flat"})),
         "How a pipe ends: in a ball, in a cap no wider than itself, or cut square"},
        {"joint_color", field::look(keyed(field::automatic(joint_color, field::opaque_color))),
         "The balls at turns and ends; auto is the pipe's colour"},
        {"fittings", field::look(field::fixed(field::real(fittings, 0, 1), "fittings would pop in and out")),
         "The fraction of straight cells with a flange, a sleeve or a valve"},
        {"fitting_color", field::look(keyed(field::automatic(fitting_color, field::opaque_color))),
         "Flanges, sleeves and the bodies of valves; auto is the pipe's colour"},
        {"bolt_color", field::look(keyed(field::opaque_color(bolt_color))), "Bolts and the stems of valves"},
        {"valve_color", field::look(keyed(field::opaque_color(valve_color))), "The wheels of valves"},
        {"finish", field::look(studio.finish_field()), "The material; clay, glow and a list need the studio"},
        {"lighting", field::look(field::choice(lighting, {"classic", "studio"})),
         "Lights that move with the camera, or a studio with a key light, shadows and reflections of the "
         "room"},
        {"fog", field::look(keyed(field::real(fog, 0, 1))),
         "How far the farthest pipes fade into the background"},
        {"cycle", field::choice(cycle, {"rounds", "endless"}),
         "Fills the grid and clears it, or keeps it full while old pipes retract"},
        {"round_time", timing(field::automatic(round_time, field::duration)),
         "The length of each round, clearing included; auto is as long as it needs", in_rounds},
        {"hold", timing(field::time(hold)), "How long a finished round stays", in_rounds},
        {"transition", field::choice(transition, {"cut", "fade", "dissolve", "retract"}),
         "How a round is cleared; retract draws the pipes back in", in_rounds},
        {"transition_time", timing(field::duration(transition_time)), "How long the clearing takes", gradual},
        {"camera", field::choice(camera, {"front", "random", "orbit", "manual", "fly"}),
         "The camera: a front view, a new view each round, an orbit, a manual view, or a flight among the "
         "pipes"},
        {"zoom", keyed(field::defaulted(zoom, real_from(0.2, 5), [this] { return magnification(); })),
         "Magnification; at 1 the grid's front just fits the frame. Manual and flying cameras default to 1, "
         "the view set by fov"},
        {"orbit_time",
         field::fixed(field::duration(orbit_time),
                      R"(it is a length of time; keyframe pipes.yaw with camera = "manual")"),
         "The time for one circle", orbiting},
        {"yaw", keyed(field::real(yaw, -100'000, 100'000), Keyframing::turning),
         "The camera's angle to the right of the front view, in degrees", manual},
        {"pitch", keyed(field::real(pitch, -90, 90)), "The camera's angle above the target, in degrees",
         manual},
        {"roll", field::look(keyed(field::real(roll, -100'000, 100'000), Keyframing::turning)),
         "Degrees that the camera leans to its right", manual},
        {"distance", keyed(field::automatic(distance, real_from(least_distance, 1000))),
         "Cells from the camera to the target; auto stands back to see the grid", manual},
        {"target", keyed(field::automatic(target, [](Vec3& point) { return field::vector(point, 1000); })),
         "The point that the camera looks at, in cells; auto is the grid's middle", manual},
        {"fov", keyed(field::defaulted(fov, real_from(5, 120), [this] { return field_of_view(); })),
         "The field of view across the short side, in degrees; the flying camera defaults to 64", free},
        {"fly_speed", field::integrated(field::real(fly_speed, 0, 100)),
         "The camera's speed, in cells a second", flying},
        {"corridor", layout(field::real(corridor, 1, 8)),
         "Cells from the flight path to the middle of the nearest pipe", flying},
        {"avoid", field::with_example(field::names(avoid), "title"),
         "The name of a layer that the pipes grow around"},
        {"fill", field::with_example(field::text(fill), "logo"),
         "The name of a layer inside whose shape the pipes grow"},
    };
    const Keys of_studio = studio.keys(in_studio);
    all.insert(std::ranges::find(all, "fog", &Key::name), of_studio.begin(), of_studio.end());
    return all;
}

std::optional<ShadowCatcher> Options::shadow_catcher() const {
    return lighting == Lighting::studio ? studio.shadow_catcher(backdrop_distance) : std::nullopt;
}

Cell Options::grid_for(const Settings& settings) const {
    const auto side = [this](double half) { return std::min(round_to_int(grid_side * half), max_grid_side); };
    return grid.value_or(Cell{side(settings.half_view().x), side(settings.half_view().y), grid_depth});
}

} // namespace seedreel::pipes
