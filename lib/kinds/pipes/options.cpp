#include "kinds/pipes/options.hpp"

#include "params/fields.hpp"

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
    const Condition gradual{R"(transition is "fade" or "dissolve")",
                            [this] { return transition != Transition::cut; }};
    const Condition fitted{R"(grid is "auto")", [this] { return !grid; }};
    const Condition orbiting{R"(camera is "orbit")", [this] { return camera == View::orbit; }};
    return {
        {"grid", field::automatic(grid, grid_field),
         "The world's size in cells; auto follows the aspect ratio"},
        {"grid_side", field::integer(grid_side, 1, max_grid_side), "Cells along the frame's short side",
         fitted},
        {"grid_depth", field::integer(grid_depth, 1, max_grid_side), "Cells from front to back", fitted},
        {"speed", field::real(speed, 0.01, 1000), "Cells a second that a pipe grows"},
        {"straight_weight", field::real(straight_weight, 0, 1000),
         "The odds of going straight on, against 1 for each turn"},
        {"max_length", field::integer(max_length, 1, 100'000), "The most cells in a pipe"},
        {"pipes_per_round", field::integer(pipes_per_round, 1, 10'000), "Pipes before the grid is cleared"},
        {"concurrent", field::integer(concurrent, 1, 256), "Pipes that grow at once"},
        {"radius", field::real(radius, 0.02, 0.5), "A pipe's radius in cells"},
        {"colors", colors.field(), "The pipes' colours"},
        {"joints", field::choice(joints, {"elbow", "ball", "mixed"}), "The shape of a turn"},
        {"fittings", field::real(fittings, 0, 1),
         "The share of straight cells with a flange, a sleeve or a valve"},
        {"finish", field::choice(finish, {"plastic", "metal"}), "The material"},
        {"fog", field::real(fog, 0, 1), "How far the farthest pipes fade into the background"},
        {"hold", field::time(hold), "How long a finished round stays"},
        {"transition", field::choice(transition, {"cut", "fade", "dissolve"}), "How a round is cleared"},
        {"transition_time", field::duration(transition_time), "How long the clearing takes", gradual},
        {"camera", field::choice(camera, {"front", "random", "orbit"}),
         "A view from the front, a new one each round, or one that circles"},
        {"zoom", field::real(zoom, 0.2, 5), "Magnification; at 1 the grid's front just fits the frame"},
        {"orbit_time", field::duration(orbit_time), "The time for one circle", orbiting},
    };
}

Cell Options::grid_for(const Settings& settings) const {
    const auto side = [this](double half) { return std::min(round_to_int(grid_side * half), max_grid_side); };
    return grid.value_or(Cell{side(settings.half_view().x), side(settings.half_view().y), grid_depth});
}

} // namespace seedreel::pipes
