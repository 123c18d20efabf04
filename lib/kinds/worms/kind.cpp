#include "kinds/worms/kind.hpp"

#include "core/base/hash.hpp"
#include "kinds/worms/look.hpp"

#include <fmt/format.h>

namespace seedreel::worms {
namespace {

class WormsSimulation final : public Simulation {
public:
    WormsSimulation(const Options& options, const Settings& settings)
        : options_(options), animator_(settings.animation, options_.keys(), "worms."),
          swarm_(options_, settings), colors_(Random(static_cast<std::uint64_t>(settings.seed)).fork(-1)) {}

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
        Geometry geometry;
        for (std::size_t i = 0; i < swarm_.bodies().size(); ++i) {
            geometry.dynamic_objects.shapes.emplace_back(
                ShapeGroup{[this, i, size = view.size](Shapes& shapes) {
                    const auto color = [this](std::size_t index) {
                        return pick(options_.colors, index, colors_.fork(static_cast<std::int64_t>(index)));
                    };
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
};

class WormsModel final : public Model {
public:
    Keys keys() override { return options_.keys(); }

    [[nodiscard]] std::vector<Conflict> conflicts(const Settings& settings,
                                                  const Fraction& latest) const override {
        const Traits peak = Timeline(options_.traits, options_.events, settings.animation).peak();
        const double scale = peak.scale * (1 + peak.variety);
        const double length = peak.segments * peak.segment_length * scale;
        const double width = 2 * peak.thickness * scale;
        std::vector<Conflict> found;
        const auto limit = [&found](const char* key, const char* what, double amount, double most) {
            if (amount > most) {
                found.push_back({key, fmt::format("{} is {:.0f}, past the limit of {:.0f}; lower one of them",
                                                  what, std::ceil(amount), most)});
            }
        };
        limit("worms.count", "count x segments", peak.count * peak.segments, 0x1p20);
        limit("worms.segments", "a body's length, segments x segment_length x scale,", length, 64);
        limit("worms.thickness", "a body's width, 2 x thickness x scale,", width, 2);
        limit("worms.count", "the worms' area, count x length x width,",
              peak.count * (length + width) * width, 4096);
        limit("worms.count", "count x ticks of scene time", peak.count * latest.times(ticks_per_second),
              0x1p31);
        // Zooming out of a world that wraps shows copies of it.
        const auto zoom_track = settings.animation.find("worms.zoom");
        if (const double zoom = zoom_track ? zoom_track->least() : options_.zoom;
            zoom < 1 && options_.edges == Edges::wrap) {
            limit("worms.zoom", "count x segments over the square of the zoom",
                  peak.count * peak.segments / (zoom * zoom), 0x1p20);
        }
        for (std::size_t i = 0; i < all_traits.size(); ++i) {
            const std::string key = std::string("worms.") + all_traits[i].name;
            if (settings.animation.find(key) &&
                std::ranges::any_of(options_.events, [i](const Event& event) { return event.changes(i); })) {
                found.push_back(
                    {"worms.events",
                     key + " is changed by both events and keyframes; use only one of them for it"});
            }
        }
        if (settings.loop && settings.travel && options_.edges == Edges::clamp) {
            found.push_back(
                {"travel", R"(worms cannot cross a view whose edges stop them; set worms.edges to "wrap")"});
        }
        if (settings.loop && !options_.events.empty()) {
            found.push_back({"worms.events",
                             "cannot loop: events change the worms for good; remove the events or the loop"});
        }
        return found;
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
