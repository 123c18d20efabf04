// The line style: one stepped line, y down.

#include "core/base/hash.hpp"
#include "kinds/platform/parts.hpp"
#include "kinds/platform/styles.hpp"
#include "kinds/platform/terrain.hpp"
#include "kinds/platform/viewport.hpp"

namespace seedreel::platform {
namespace {

class Line final : public Simulation {
public:
    Line(const Options& options, const Settings& settings)
        : options_(options), animator_(settings.animation, options_.keys(), "platform."),
          terrain_(options, settings),
          scroll_(options.scroll_speed(settings, options.step), settings.loop_length(), options.hold),
          width_(settings.half_view().x * line_design_side),
          is_still_(options.scroll_speed(settings).greatest() == 0 &&
                    options.drift_speed(settings).greatest() == 0) {}

    void seek(const Fraction& time, int /*threads*/) override {
        animator_.apply(time);
        terrain_.seek(time);
        scrolled_ = scroll_.at(time);
        points_ = points_between(0, width_);
    }

    [[nodiscard]] std::uint64_t hash() const override { return hash_items(points_); }

    [[nodiscard]] Value state() const override {
        return Value::Table{{"kind", "platform"}, {"points", points_value(points_)}};
    }

    [[nodiscard]] Geometry describe(const View& view) const override {
        Geometry geometry;
        if (is_still_) {
            geometry.static_objects = {
                0, 1, [this, view](std::int64_t, Objects& objects) { objects.shapes = strokes(view); }};
        } else {
            geometry.dynamic_objects.shapes = strokes(view);
        }
        geometry.inverse_depth_by_id = inverse_depth_by_id(0, {});
        return geometry;
    }

private:
    [[nodiscard]] Shapes strokes(const View& view) const {
        Shapes shapes;
        const double scale = view.size.short_side() / line_design_side;
        const Framing framing(options_, to_vector(view.size), scale);
        const Framing in_design(options_, {width_, 0}, 1);
        const std::vector<Vec2> points = points_between(in_design.top_left().x, in_design.bottom_right().x);
        Vec2 from = points.front();
        for (std::size_t i = 1; i < points.size(); ++i) {
            // Each ledge is drawn as one stroke, because the soft edges of overlapping strokes add up.
            if (i + 1 == points.size() || points[i].y != from.y || points[i + 1].y != from.y) {
                shapes.emplace_back(framing.framed(stroke(from * scale, points[i] * scale,
                                                          options_.line_width * scale / 2, options_.color)));
                from = points[i];
            }
        }
        label(shapes, ground_id);
        return shapes;
    }

    /// Returns the line's points, covering at least the range of x from `left` to `right`. All lengths are in
    /// design pixels.
    [[nodiscard]] std::vector<Vec2> points_between(double left, double right) const {
        constexpr int fewest_samples = 100;
        const bool repeats = scroll_.period() > 0;
        // Start far enough to the left that the line's round end is out of sight.
        const std::int64_t hidden = 2 + ceil_to_int(options_.line_width / options_.step);
        const std::int64_t earliest = floor_to_long(scrolled_) + floor_to_long(left / options_.step) - hidden;
        const std::int64_t first = repeats ? earliest : std::max<std::int64_t>(earliest, -1);
        const std::int64_t end =
            floor_to_long(scrolled_) +
            std::max<std::int64_t>(fewest_samples, ceil_to_int(right / options_.step) + hidden);
        std::vector<Vec2> points;
        for (std::int64_t i = first; i < end; ++i) {
            const auto sample = static_cast<double>(i);
            const double row = options_.hold * std::floor(sample / options_.hold);
            // The line rises to its first reading from the bottom of its range.
            const double grey = i < 0 && !repeats ? 255 : terrain_.grey(row, scroll_.period());
            points.push_back({1 + options_.step * (sample + 1 - scrolled_), options_.range * grey / 255});
        }
        return points;
    }

    Options options_;
    Animator animator_;
    Terrain terrain_;
    Travel scroll_;
    double width_;
    bool is_still_;
    double scrolled_ = 0;
    std::vector<Vec2> points_;
};

} // namespace

std::unique_ptr<Simulation> simulate_line(const Options& options, const Settings& settings) {
    return std::make_unique<Line>(options, settings);
}

} // namespace seedreel::platform
