// The line style: one stepped line, y down.

#include "base/hash.hpp"
#include "kinds/platform/styles.hpp"
#include "kinds/platform/terrain.hpp"

namespace seedreel::platform {
namespace {

class Line final : public Simulation {
public:
    Line(const Options& options, const Settings& settings)
        : options_(options), terrain_(options, settings),
          scroll_(options.speed / options.step, options.hold, settings),
          width_(settings.half_view().x * line_design_side) {}

    void seek(const Fraction& time, int /*threads*/) override {
        constexpr int fewest_samples = 100;
        terrain_.seek(time);
        const double scrolled = scroll_.at(time);
        const bool repeats = scroll_.period() > 0;
        // Start far enough to the left that the line's round end is out of basis.
        const std::int64_t hidden = 2 + ceil_to_int(options_.line_width / options_.step);
        const std::int64_t first =
            std::max<std::int64_t>(floor_to_long(scrolled) - hidden, repeats ? -hidden : -1);
        const std::int64_t end =
            floor_to_long(scrolled) +
            std::max<std::int64_t>(fewest_samples, ceil_to_int(width_ / options_.step) + hidden);
        points_.clear();
        for (std::int64_t i = first; i < end; ++i) {
            const auto sample = static_cast<double>(i);
            const double row = options_.hold * std::floor(sample / options_.hold);
            // The line rises to its first reading from the bottom of its range.
            const double grey = i < 0 && !repeats ? 255 : terrain_.grey(row, scroll_.period());
            points_.push_back({1 + options_.step * (sample + 1 - scrolled), options_.range * grey / 255});
        }
    }

    [[nodiscard]] std::uint64_t hash() const override { return hash_items(points_); }

    [[nodiscard]] Value state() const override {
        return Value::Table{{"kind", "platform"}, {"points", points_value(points_)}};
    }

    void describe(DrawList& list) const override {
        const bool still = options_.speed == 0 && options_.drift == 0;
        if (list.begin(0, still ? 1 : 0) > 0) {
            return;
        }
        const double scale = list.size.short_side() / line_design_side;
        Vec2 from = points_.front();
        for (std::size_t i = 1; i < points_.size(); ++i) {
            // A ledge is one stroke: where two overlap, their soft edges add up.
            if (i + 1 == points_.size() || points_[i].y != from.y || points_[i + 1].y != from.y) {
                (still ? list.settled : list.live)
                    .emplace_back(stroke(from * scale, points_[i] * scale, options_.line_width * scale / 2,
                                         options_.color));
                from = points_[i];
            }
        }
    }

private:
    Options options_;
    Terrain terrain_;
    Scroll scroll_;
    double width_;
    std::vector<Vec2> points_;
};

} // namespace

std::unique_ptr<Simulation> simulate_line(const Options& options, const Settings& settings) {
    return std::make_unique<Line>(options, settings);
}

} // namespace seedreel::platform
