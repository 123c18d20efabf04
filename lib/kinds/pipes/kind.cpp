#include "kinds/pipes/kind.hpp"

#include "core/image/pixel_types.hpp"
#include "kinds/pipes/camera_rig.hpp"
#include "kinds/pipes/endless.hpp"
#include "kinds/pipes/growth.hpp"
#include "kinds/pipes/limits.hpp"
#include "kinds/pipes/look.hpp"
#include "kinds/pipes/rounds.hpp"
#include "kinds/pipes/section.hpp"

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
    if (!section.has_ornament() && (piece.in == piece.out || section.body().is_cornered)) {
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

/// Returns the state that `export` prints for the growth's current moment. `swell_steps` is how many steps a
/// ball or a fitting takes to swell.
Value exported_state(const Options& options, const Growth& growth, Cell grid, const Camera& camera,
                     double swell_steps) {
    const StepProgress progress(growth, swell_steps);
    Value::List pipes;
    // `places` maps a pipe's number to its index in `pipes`. In a short loop, a pipe may be born again before
    // its old end has gone.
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
        state["light"] = triple(normalized(options.studio.lights.light_direction()));
    }
    if (const auto backdrop = options.shadow_catcher()) {
        state["backdrop"] =
            Value::Table{{"point", triple(backdrop->point)}, {"normal", triple(backdrop->normal)}};
    }
    return state;
}

std::unique_ptr<Growth> make_growth(const Options& options, const Settings& settings) {
    if (options.cycle == Cycle::endless) {
        return std::make_unique<Endless>(options, settings);
    }
    return std::make_unique<Rounds>(options, settings);
}

class PipesSimulation final : public Simulation {
public:
    PipesSimulation(const Options& options, const Settings& settings)
        : options_(options), animator_(settings.animation, options_.keys(), "pipes."),
          grid_(options.grid_for(settings)), size_(settings.size), growth_(make_growth(options, settings)),
          rig_(options_, settings) {
        // The time that ornaments take to swell follows the speed at time 0, even if the speed is keyframed.
        animator_.apply(0);
        swell_steps_ = swelling_steps(options_.speed);
    }

    void seek(const Fraction& time, int /*threads*/) override {
        time_ = time;
        animator_.apply(time);
        growth_->seek(time);
    }

    [[nodiscard]] std::uint64_t hash() const override { return growth_->hash(); }

    [[nodiscard]] Value state() const override {
        return exported_state(options_, *growth_, grid_, viewpoint(size_).camera, swell_steps_);
    }

    [[nodiscard]] Geometry describe(const View& view) const override {
        return describe_pipes(options_, *growth_, viewpoint(view.size), swell_steps_, view);
    }

private:
    [[nodiscard]] Viewpoint viewpoint(Size size) const {
        return rig_.viewpoint(time_, growth_->stream(Stream::camera), size);
    }

    Options options_;
    Animator animator_;
    Cell grid_;
    Size size_;
    std::unique_ptr<Growth> growth_;
    CameraRig rig_;
    double swell_steps_ = 0;
    Fraction time_;
};

class PipesModel final : public Model {
public:
    Keys keys() override { return options_.keys(); }

    [[nodiscard]] Words shaping_layers() const override {
        Words names = options_.avoid;
        names.push_back(options_.fill);
        return names;
    }

    [[nodiscard]] Depth depth() const override { return Depth::solid; }
    [[nodiscard]] bool has_studio() const override { return options_.lighting == Lighting::studio; }

    void load_assets(AssetStore& store) override {
        if (has_studio()) {
            options_.studio.lights.load(store);
        }
    }

    [[nodiscard]] NamedAssets assets() const override { return options_.studio.assets("pipes"); }

    [[nodiscard]] std::vector<Conflict> conflicts(const Settings& settings,
                                                  const Fraction& latest) const override {
        return find_conflicts(options_, settings, latest);
    }

    [[nodiscard]] FrameDefaults defaults() const override { return {rgb(0x0b1020)}; }

    [[nodiscard]] std::unique_ptr<Simulation> simulate(const Settings& settings) const override {
        return std::make_unique<PipesSimulation>(options_, settings);
    }

private:
    Options options_;
};

} // namespace

std::unique_ptr<Model> make_model() { return std::make_unique<PipesModel>(); }

} // namespace seedreel::pipes
