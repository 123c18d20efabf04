#include "kinds/pipes/kind.hpp"

#include "base/hash.hpp"
#include "kinds/pipes/look.hpp"
#include "kinds/pipes/view.hpp"

#include <fmt/format.h>

namespace seedreel::pipes {
namespace {

Value triple(Vec3 v) { return Value::List{v.x, v.y, v.z}; }

class PipesSimulation final : public Simulation {
public:
    PipesSimulation(const Options& options, const Settings& settings)
        : options_(options), grid_(options.grid_for(settings)), size_(settings.size),
          schedule_(options, settings) {}

    void seek(const Fraction& time, int /*threads*/) override {
        time_ = time;
        schedule_.seek(time);
    }

    [[nodiscard]] std::uint64_t hash() const override {
        const std::array moment{static_cast<double>(schedule_.number()), schedule_.elapsed(),
                                schedule_.cleared()};
        return hash_items(grown(), hash_items(grid_, hash_items(moment)));
    }

    [[nodiscard]] Value state() const override {
        Value::List pipes;
        for (const Growth& growth : grown()) {
            if (growth.index == 0) {
                pipes.emplace_back(
                    Value::Table{{"color", color_text(pipe_color(options_, schedule_, growth.pipe))},
                                 {"cells", Value::List{}}});
            }
            pipes[static_cast<std::size_t>(growth.pipe)]["cells"].as<Value::List>()->push_back(
                list_of(growth.cell));
        }
        const Camera camera = place_camera(options_, grid_, schedule_, time_, size_);
        return Value::Table{{"kind", "pipes"},
                            {"round", schedule_.number()},
                            {"grid", list_of(grid_)},
                            {"pipes", std::move(pipes)},
                            {"camera", Value::Table{{"eye", triple(camera.eye)},
                                                    {"right", triple(camera.right)},
                                                    {"up", triple(camera.up)},
                                                    {"forward", triple(camera.forward)},
                                                    {"focal_length", camera.focal_length}}}};
    }

    void describe(DrawList& list) const override {
        describe_round(options_, schedule_, place_camera(options_, grid_, schedule_, time_, list.size), list);
    }

private:
    [[nodiscard]] std::span<const Growth> grown() const {
        return schedule_.round().during(0, floor_to_long(schedule_.elapsed()) + 1);
    }

    Options options_;
    Cell grid_;
    Size size_;
    Schedule schedule_;
    Fraction time_;
};

class PipesModel final : public Model {
public:
    Keys keys() override { return options_.keys(); }

    [[nodiscard]] std::vector<Conflict> conflicts(const Settings& settings,
                                                  const Fraction& latest) const override {
        constexpr double most_cells = 120'000;
        constexpr double most_growth = 0x1p29;
        const Vec3 grid = to_vector(options_.grid_for(settings));
        const double cells = std::min(grid.x * grid.y * grid.z,
                                      static_cast<double>(options_.max_length) * options_.pipes_per_round);
        const double growth = latest.times(options_.speed) * options_.concurrent;
        std::vector<Conflict> found;
        if (cells > most_cells) {
            found.push_back(
                {"pipes.max_length", fmt::format("a round could hold {:.0f} cells, past the limit of {:.0f}; "
                                                 "lower max_length, pipes_per_round or grid",
                                                 cells, most_cells)});
        }
        if (growth > most_growth) {
            found.push_back({"pipes.speed", fmt::format("speed x concurrent x seconds of scene time is "
                                                        "{:.0f}, past the limit of {:.0f}; lower one of them",
                                                        growth, most_growth)});
        }
        if (settings.loop && options_.transition == Transition::cut) {
            found.push_back(
                {"pipes.transition",
                 R"(cannot loop: a cut would jump from the last frame to the first; set pipes.transition to "fade" or "dissolve")"});
        } else if (settings.loop && (settings.duration - options_.pause()).times(options_.speed) < 1) {
            found.push_back(
                {"duration",
                 fmt::format(
                     "cannot loop: {} leaves no time to grow before the hold and the transition, which take "
                     "{}; lengthen the duration, or shorten pipes.hold or pipes.transition_time",
                     time_text(settings.duration), time_text(options_.pause()))});
        }
        return found;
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
