#include "kinds/pipes/kind.hpp"

#include "kinds/pipes/endless.hpp"
#include "kinds/pipes/limits.hpp"
#include "kinds/pipes/look.hpp"
#include "kinds/pipes/rounds.hpp"
#include "kinds/pipes/state.hpp"

namespace seedreel::pipes {
namespace {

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
        // Ornaments keep to the first speed.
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

    [[nodiscard]] bool has_studio() const override { return options_.lighting == Lighting::studio; }

    void load_assets(AssetStore& store) override {
        if (has_studio()) {
            options_.lights.load(store);
        }
    }

    [[nodiscard]] NamedAssets assets() const override {
        const std::optional<Asset>& file = options_.lights.file;
        return file ? NamedAssets{{"pipes.environment", *file}} : NamedAssets();
    }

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
