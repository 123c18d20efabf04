#include "kinds/pipes/state.hpp"

#include "image/pass.hpp"
#include "kinds/pipes/section.hpp"
#include "kinds/pipes/step_progress.hpp"

#include <map>

namespace seedreel::pipes {
namespace {

Value triple(Vec3 v) { return Value::List{v.x, v.y, v.z}; }

Value round_end(const Section& section, double fraction, double radius) {
    return Value::Table{
        {"point", triple(section.body().point_at(fraction))}, {"radius", radius}, {"fraction", fraction}};
}

void add_piece(const Piece& piece, const Section& section, const StepProgress& progress, std::int64_t step,
               Value& pipe) {
    const auto add_to = [&pipe](const char* list, Value item) {
        pipe[list].as<Value::List>()->push_back(std::move(item));
    };
    if (pipe["cells"].as<Value::List>()->empty()) {
        pipe["tail"] = round_end(
            section, progress.tail(step),
            std::min(section.tail_radius(progress.tail(step)), section.tip_radius(progress.tip(step))));
    }
    pipe["tip"] =
        round_end(section, progress.tip(step),
                  std::min(section.tail_radius(progress.tail(step)), section.tip_radius(progress.tip(step))));
    add_to("cells", list_of(piece.cell));
    if (!section.has_ornament() && piece.in == piece.out) {
        return;
    }
    const char* type = section.has_ball() ? "ball" : (section.has_ornament() ? "fitting" : "elbow");
    Value joint = Value::Table{
        {"cell", list_of(piece.cell)}, {"type", type}, {"in", triple(piece.in)}, {"out", triple(piece.out)}};
    if (section.has_ball()) {
        joint["radius"] = progress.swollen(step) > 0 ? section.ball_radius(progress.swollen(step)) : 0;
    }
    add_to("joints", std::move(joint));
}

} // namespace

Value exported_state(const Options& options, const Growth& growth, Cell grid, const Camera& camera,
                     double swell_steps) {
    const StepProgress progress(growth, swell_steps);
    Value::List pipes;
    // Each pipe's place in that list. In a short loop, a pipe may be born again before its old end has gone.
    std::map<std::int64_t, std::size_t> places;
    const std::int64_t end = std::min(floor_to_long(growth.elapsed()) + 1, growth.end_step());
    for (std::int64_t step = growth.first_step(); step < end; ++step) {
        for (const Piece& piece : growth.taken_in(step)) {
            const Section section(options, growth, piece);
            if (piece.index == 0 || !places.contains(piece.pipe)) {
                places[piece.pipe] = pipes.size();
                pipes.emplace_back(
                    Value::Table{{"id", Id::of(section.id()).number},
                                 {"color", color_text(pipe_color(options, growth, piece.pipe))},
                                 {"cells", Value::List{}},
                                 {"joints", Value::List{}}});
            }
            add_piece(piece, section, progress, step, pipes[places[piece.pipe]]);
        }
    }
    std::ranges::stable_sort(pipes, {},
                             [](const Value& pipe) { return *pipe.find("id")->as<std::int64_t>(); });
    Value state = Value::Table{{"kind", "pipes"},
                               {"round", growth.round_number()},
                               {"grid", list_of(grid)},
                               {"radius", options.radius}};
    state["pipes"] = std::move(pipes);
    state["camera"] = Value::Table{{"eye", triple(camera.eye)},
                                   {"right", triple(camera.right)},
                                   {"up", triple(camera.up)},
                                   {"forward", triple(camera.forward)},
                                   {"focal_length", camera.focal_length}};
    if (options.lighting == Lighting::studio) {
        state["light"] = triple(normalized(options.lights.light_direction()));
    }
    if (const auto backdrop = options.shadow_catcher()) {
        state["backdrop"] =
            Value::Table{{"point", triple(backdrop->point)}, {"normal", triple(backdrop->normal)}};
    }
    return state;
}

} // namespace seedreel::pipes
