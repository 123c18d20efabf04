// The hills style: smooth ridges, one behind another.

#include "base/hash.hpp"
#include "kinds/platform/ridges.hpp"
#include "kinds/platform/sky.hpp"
#include "kinds/platform/styles.hpp"
#include "kinds/platform/terrain.hpp"

namespace seedreel::platform {
namespace {

class Hills final : public Simulation {
public:
    Hills(const Options& options, const Settings& settings)
        : options_(options), terrain_(options, settings), scroll_(options.speed, 0, settings),
          view_(settings.half_view() * design_side), scenery_(stream(settings, Stream::scenery)),
          has_sky_(!settings.background) {}

    void seek(const Fraction& time, int /*threads*/) override {
        terrain_.seek(time);
        scrolled_ = scroll_.at(time);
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
        const Theme& theme = themes()[options_.theme];
        const double scale = list.size.short_side() / design_side;
        if (list.begin(0, 1) == 0 && has_sky_) {
            add_sky(theme, list.size, 0.52 * list.size.height, scale, scenery_, list.settled);
        }
        if (has_sky_) {
            add_clouds(theme, list.size, 0.3 * list.size.height, scale, {scrolled_, scroll_.period(), 0.06},
                       scenery_, list.live);
        }
        Ridges ridges(list.size);
        for (int layer = options_.layers - 1; layer >= 0; --layer) {
            // Mist lies in the valleys, and thickest far away.
            const Color crest = blend(theme.far_hill, darker(theme.near_hill, 0.35), nearness(layer));
            const Color valley = blend(crest, theme.horizon, 0.55 * (1 - nearness(layer)));
            const double base = baseline(layer) * scale;
            ridges.add([&](double x) { return height(layer, x / scale) * scale; },
                       {crest, base - 70 * scale, valley, base + 0.2 * list.size.height});
        }
        ridges.finish(list.live);
    }

private:
    /// 0 for the farthest ridge, and 1 for the nearest.
    [[nodiscard]] double nearness(int layer) const {
        return options_.layers > 1 ? layer / (options_.layers - 1.0) : 1;
    }

    [[nodiscard]] double baseline(int layer) const { return view_.y * mix(0.46, 0.88, nearness(layer)); }

    /// In design pixels, y down.
    [[nodiscard]] double height(int layer, double x) const {
        const double near = nearness(layer);
        const Parallax parallax(scrolled_, scroll_.period(), near == 1 ? 1 : mix(0.12, 1.0, near * near));
        const double step = options_.step * mix(0.7, 1.5, near);
        const double level = terrain_.at((x + parallax.offset) / step, parallax.period / step, layer);
        return baseline(layer) -
               options_.range * mix(0.75, 0.6, near) * (options_.fractal ? level - 0.5 : 0.35 - level);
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
    Terrain terrain_;
    Scroll scroll_;
    Vec2 view_;
    Random scenery_;
    bool has_sky_;
    double scrolled_ = 0;
};

} // namespace

std::unique_ptr<Simulation> simulate_hills(const Options& options, const Settings& settings) {
    return std::make_unique<Hills>(options, settings);
}

} // namespace seedreel::platform
