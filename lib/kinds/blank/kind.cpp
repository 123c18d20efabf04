// The kind that draws nothing, so that a scene has only its background and its layers.

#include "kinds/blank/kind.hpp"

namespace seedreel::blank {
namespace {

class BlankSimulation final : public Simulation {
public:
    void seek(const Fraction& /*time*/, int /*threads*/) override {}
    [[nodiscard]] std::uint64_t hash() const override { return 0; }
    [[nodiscard]] Value state() const override { return Value::Table{{"kind", "blank"}}; }
    [[nodiscard]] Geometry describe(const View& /*view*/) const override { return {}; }
};

class BlankModel final : public Model {
public:
    Keys keys() override { return {}; }
    [[nodiscard]] std::vector<Conflict> conflicts(const Settings& /*settings*/,
                                                  const Fraction& /*latest*/) const override {
        return {};
    }
    [[nodiscard]] FrameDefaults defaults() const override { return {rgb(0)}; }
    [[nodiscard]] Depth depth() const override { return Depth::none; }
    [[nodiscard]] std::unique_ptr<Simulation> simulate(const Settings& /*settings*/) const override {
        return std::make_unique<BlankSimulation>();
    }
};

} // namespace

std::unique_ptr<Model> make_model() { return std::make_unique<BlankModel>(); }

} // namespace seedreel::blank
