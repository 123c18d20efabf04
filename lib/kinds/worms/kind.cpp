#include "kinds/worms/kind.hpp"

#include "core/base/hash.hpp"
#include "kinds/worms/limits.hpp"
#include "kinds/worms/look.hpp"
#include "kinds/worms/solid_look.hpp"

namespace seedreel::worms {
namespace {

class WormsSimulation final : public Simulation {
public:
    WormsSimulation(const Options& options, const Settings& settings)
        : options_(options), animator_(settings.animation, options_.keys(), "worms."),
          swarm_(options_, settings), colors_(Random(static_cast<std::uint64_t>(settings.seed)).fork(-1)),
          units_(Timeline(options.traits, options.events, settings.animation).peak(), settings) {}

    void seek(const Fraction& time, int threads) override {
        animator_.apply(time);
        swarm_.seek(time, threads);
    }

    [[nodiscard]] std::uint64_t hash() const override {
        std::uint64_t hash = 0;
        for (const Body& body : swarm_.bodies()) {
            hash = hash_items(std::array{body.thickness, static_cast<double>(body.taper)},
                              hash_items(body.joints, hash));
        }
        return hash;
    }

    [[nodiscard]] Value state() const override {
        Value::List worms;
        for (const Body& body : swarm_.bodies()) {
            Value::List joints;
            for (const Vec2 joint : body.joints) {
                joints.emplace_back(
                    Value::List{joint.x, joint.y, body.half_width(static_cast<double>(joints.size()))});
            }
            Value& worm = worms.emplace_back(Value::Table{{"id", worms.size() + 1}});
            worm["joints"] = std::move(joints);
        }
        Value state = Value::Table{{"kind", "worms"}};
        state["worms"] = std::move(worms);
        return state;
    }

    [[nodiscard]] Geometry describe(const View& view) const override {
        const auto color = [this](std::size_t index) {
            return pick(options_.colors, index, colors_.fork(static_cast<std::int64_t>(index)));
        };
        if (options_.style == Style::solid) {
            return describe_solid_worms(swarm_.bodies(), color, options_, units_, view.size);
        }
        Geometry geometry;
        for (std::size_t i = 0; i < swarm_.bodies().size(); ++i) {
            geometry.dynamic_objects.shapes.emplace_back(
                ShapeGroup{[this, i, color, size = view.size](Shapes& shapes) {
                    describe_body(swarm_.bodies()[i], {color(i), color(i + 1)}, options_, size, shapes);
                }});
            label(geometry.dynamic_objects.shapes, static_cast<std::int64_t>(i) + 1);
        }
        return geometry;
    }

private:
    Options options_;
    Animator animator_;
    Swarm swarm_;
    Random colors_;
    SolidUnits units_;
};

class WormsModel final : public Model {
public:
    Keys keys() override { return options_.keys(); }

    [[nodiscard]] Depth depth() const override { return has_studio() ? Depth::solid : Depth::none; }
    [[nodiscard]] bool has_studio() const override { return options_.style == Style::solid; }

    void load_assets(AssetStore& store) override {
        if (has_studio()) {
            options_.studio.lights.load(store);
        }
    }

    [[nodiscard]] NamedAssets assets() const override { return options_.studio.assets("worms"); }

    [[nodiscard]] std::vector<Conflict> conflicts(const Settings& settings,
                                                  const Fraction& latest) const override {
        return find_conflicts(options_, settings, latest);
    }

    [[nodiscard]] FrameDefaults defaults() const override { return {rgb(0x1a264d)}; }

    [[nodiscard]] std::unique_ptr<Simulation> simulate(const Settings& settings) const override {
        return std::make_unique<WormsSimulation>(options_, settings);
    }

private:
    Options options_;
};

} // namespace

std::unique_ptr<Model> make_model() { return std::make_unique<WormsModel>(); }

} // namespace seedreel::worms
