// The hills style: smooth ridges, one behind another.

#include "base/hash.hpp"
#include "kinds/platform/ridges.hpp"
#include "kinds/platform/sky.hpp"
#include "kinds/platform/styles.hpp"
#include "kinds/platform/terrain.hpp"

namespace seedreel::platform {
namespace {

constexpr double hills_cloud_speed_ratio = 0.06;

/// 0 for the farthest ridge, and 1 for the nearest.
double nearness_of(int layer, int layers) { return layers > 1 ? layer / (layers - 1.0) : 1; }

double ridge_speed_ratio(double nearness) { return nearness == 1 ? 1 : mix(0.12, 1.0, nearness * nearness); }

class Hills final : public Simulation {
public:
    Hills(const Options& options, const Settings& settings)
        : options_(options), animator_(settings.animation, options_.keys(), "platform."),
          terrain_(options, settings), travel_(options.scroll_speed(settings), settings.loop_length(), 0),
          scroll_{0, travel_.period(), settings.travel}, view_(settings.half_view() * design_side),
          scenery_(stream(settings, Stream::scenery)), has_sky_(!settings.has_background()) {}

    void seek(const Fraction& time, int /*threads*/) override {
        animator_.apply(time);
        terrain_.seek(time);
        scroll_.distance = travel_.at(time);
    }

    [[nodiscard]] std::uint64_t hash() const override {
        std::uint64_t hash = 0;
        for (int layer = 0; layer < options_.layers; ++layer) {
            hash = hash_items(outline(layer), hash);
        }
        return hash;
    }

    [[nodiscard]] Value state() const override {
        Value::List ridges;
        for (int layer = 0; layer < options_.layers; ++layer) {
            ridges.push_back(points_value(outline(layer)));
        }
        return Value::Table{{"kind", "platform"}, {"ridges", std::move(ridges)}};
    }

    void describe(DrawList& list) const override {
        const Theme theme = options_.colored_theme();
        const double scale = list.size.short_side() / design_side;
        const Framing framing(options_, to_vector(list.size), scale);
        const Sky sky{theme, list.size, framing, scale, scenery_};
        if (list.begin(0, 1) == 0 && has_sky_) {
            sky.add_backcloth(0.52 * list.size.height, list.farthest());
        }
        if (has_sky_) {
            sky.add_clouds(0.3 * list.size.height, {scroll_, hills_cloud_speed_ratio}, list.live);
        }
        list.label(clouds_id);
        Ridges ridges(list);
        std::vector<double> speed_ratios;
        for (int layer = options_.layers - 1; layer >= 0; --layer) {
            speed_ratios.push_back(ridge_speed_ratio(nearness(layer)));
            // Mist lies in the valleys, and thickest far away.
            const Color crest = blend(theme.far_hill, darker(theme.near_hill, 0.35), nearness(layer));
            const Color valley = blend(crest, theme.horizon, 0.55 * (1 - nearness(layer)));
            const double base = baseline(layer) * scale;
            ridges.add(
                [&](double x) {
                    return framing.framed_y(height(layer, framing.unframed({x, 0}).x / scale) * scale);
                },
                framing.framed(Paint{crest, base - 70 * scale, valley, base + 0.2 * list.size.height}));
        }
        ridges.finish(list);
        set_distances(hills_cloud_speed_ratio, speed_ratios, list);
    }

private:
    [[nodiscard]] double nearness(int layer) const { return nearness_of(layer, options_.layers); }

    [[nodiscard]] double baseline(int layer) const { return view_.y * mix(0.46, 0.88, nearness(layer)); }

    /// In design pixels, y down.
    [[nodiscard]] double height(int layer, double x) const {
        const double near = nearness(layer);
        const Parallax parallax(scroll_, ridge_speed_ratio(near));
        const double step = options_.step * mix(0.7, 1.5, near);
        const auto rise = [this](double level) { return options_.fractal ? level - 0.5 : 0.35 - level; };
        const double moving = rise(terrain_.at((x + parallax.offset) / step, parallax.period / step, layer));
        const auto standing = [&] { return rise(terrain_.broad(x / step / 2, options_.layers + layer)); };
        return baseline(layer) - options_.range * mix(0.75, 0.6, near) * parallax.on_swell(moving, standing);
    }

    [[nodiscard]] std::vector<Vec2> outline(int layer) const {
        constexpr int points = 65;
        std::vector<Vec2> outline;
        for (int i = 0; i < points; ++i) {
            const double x = view_.x * i / (points - 1);
            outline.push_back({x, height(layer, x)});
        }
        return outline;
    }

    Options options_;
    Animator animator_;
    Terrain terrain_;
    Travel travel_;
    Scroll scroll_;
    Vec2 view_;
    Random scenery_;
    bool has_sky_;
};

} // namespace

std::vector<double> hills_speed_ratios(const Options& options, const Settings& settings) {
    std::vector<double> ratios(settings.has_background() ? 0 : 1, hills_cloud_speed_ratio);
    for (int layer = 0; layer + 1 < options.layers; ++layer) {
        ratios.push_back(ridge_speed_ratio(nearness_of(layer, options.layers)));
    }
    return ratios;
}

std::unique_ptr<Simulation> simulate_hills(const Options& options, const Settings& settings) {
    return std::make_unique<Hills>(options, settings);
}

} // namespace seedreel::platform
