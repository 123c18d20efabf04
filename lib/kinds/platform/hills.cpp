// The hills style: smooth ridges, one behind another.

#include "core/base/hash.hpp"
#include "kinds/platform/ridges.hpp"
#include "kinds/platform/sky.hpp"
#include "kinds/platform/styles.hpp"
#include "kinds/platform/terrain.hpp"

namespace seedreel::platform {
namespace {

constexpr double hills_cloud_speed_ratio = 0.06;

/// Returns a ridge's place in depth, from 0 for the farthest ridge to 1 for the nearest.
double nearness_of(int ridge, int layers) { return layers > 1 ? ridge / (layers - 1.0) : 1; }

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
        for (int ridge = 0; ridge < options_.layers; ++ridge) {
            hash = hash_items(outline(ridge), hash);
        }
        return hash;
    }

    [[nodiscard]] Value state() const override {
        Value::List ridges;
        for (int ridge = 0; ridge < options_.layers; ++ridge) {
            ridges.push_back(points_value(outline(ridge)));
        }
        return Value::Table{{"kind", "platform"}, {"ridges", std::move(ridges)}};
    }

    [[nodiscard]] Geometry describe(const View& view) const override {
        Geometry geometry;
        Shapes& shapes = geometry.dynamic_objects.shapes;
        const Theme theme = options_.colored_theme();
        const double scale = view.size.short_side() / design_side;
        const Framing framing(options_, to_vector(view.size), scale);
        const Sky sky{theme, view.size, framing, scale, scenery_, options_.weather, 0.52 * view.size.height};
        if (has_sky_) {
            geometry.sky = std::bind_front(&Sky::add_background, sky);
            sky.add_clouds(0.3 * view.size.height, {scroll_, hills_cloud_speed_ratio}, shapes);
        }
        label(shapes, clouds_id);
        Ridges ridges(view.size);
        std::vector<double> speed_ratios;
        for (int ridge = options_.layers - 1; ridge >= 0; --ridge) {
            speed_ratios.push_back(ridge_speed_ratio(nearness(ridge)));
            // Mist lies in the valleys, and thickest far away.
            const Color crest = blend(theme.far_hill, darker(theme.near_hill, 0.35), nearness(ridge));
            const Color valley = blend(crest, theme.horizon, 0.55 * (1 - nearness(ridge)));
            const double base = baseline(ridge) * scale;
            ridges.add(
                [&](double x) {
                    return framing.framed_y(height(ridge, framing.unframed({x, 0}).x / scale) * scale);
                },
                framing.framed(sky.misted({crest, base - 70 * scale, valley, base + 0.2 * view.size.height},
                                          1 - nearness(ridge) * nearness(ridge))),
                sky.rim_light(nearness(ridge)));
            if (ridge > 0) {
                ridges.add(sky.mist_banks(base - 20 * scale, {scroll_, speed_ratios.back()},
                                          scenery_.fork(-1 - ridge)));
            }
        }
        ridges.finish(shapes);
        geometry.inverse_depth_by_id = inverse_depth_by_id(hills_cloud_speed_ratio, speed_ratios);
        return geometry;
    }

private:
    [[nodiscard]] double nearness(int ridge) const { return nearness_of(ridge, options_.layers); }

    [[nodiscard]] double baseline(int ridge) const { return view_.y * mix(0.46, 0.88, nearness(ridge)); }

    /// Returns the y of a ridge's outline at `x`. Both are in design pixels, with y down.
    [[nodiscard]] double height(int ridge, double x) const {
        const double near = nearness(ridge);
        const Parallax parallax(scroll_, ridge_speed_ratio(near));
        const double step = options_.step * mix(0.7, 1.5, near);
        const auto rise = [this](double level) { return options_.fractal ? level - 0.5 : 0.35 - level; };
        const double moving = rise(terrain_.at((x + parallax.offset) / step, parallax.period / step, ridge));
        const auto standing = [&] { return rise(terrain_.broad(x / step / 2, options_.layers + ridge)); };
        return baseline(ridge) - options_.range * mix(0.75, 0.6, near) * parallax.on_swell(moving, standing);
    }

    [[nodiscard]] std::vector<Vec2> outline(int ridge) const {
        constexpr int points = 65;
        std::vector<Vec2> outline;
        for (int i = 0; i < points; ++i) {
            const double x = view_.x * i / (points - 1);
            outline.push_back({x, height(ridge, x)});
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
    for (int ridge = 0; ridge + 1 < options.layers; ++ridge) {
        ratios.push_back(ridge_speed_ratio(nearness_of(ridge, options.layers)));
    }
    return ratios;
}

std::unique_ptr<Simulation> simulate_hills(const Options& options, const Settings& settings) {
    return std::make_unique<Hills>(options, settings);
}

} // namespace seedreel::platform
