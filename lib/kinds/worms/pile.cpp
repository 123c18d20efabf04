#include "kinds/worms/pile.hpp"

#include "kinds/worms/spline.hpp"

namespace seedreel::worms {
namespace {

/// A point on a body's axis, and the step from there to the next such point.
struct SpineSample {
    Vec2 at;
    Vec2 to_next;
    double radius = 0;
    /// The body's greatest half width.
    double thickness = 0;
    /// The height of the body's top at this point, and at the next.
    double top = 0;
    double next_top = 0;
};

/// Returns the radius of the arch in which one body crosses another.
double arch_radius(double thickness, double other_thickness) { return 1.4 * (thickness + other_thickness); }

/// Returns the least height at which the axis of `upper` clears the step that starts at `lower`. `offset`
/// runs from `lower` to `upper`. The arch is a parabola, which lies above the circle on which the two would
/// touch.
double height_over(const SpineSample& lower, const SpineSample& upper, Vec2 offset) {
    // Smoothing the heights lowers the top of an arch by up to this share of the body's thickness.
    constexpr double clearance = 0.15;
    const double along = saturate(dot(offset, lower.to_next) / (dot(lower.to_next, lower.to_next) + 1e-18));
    const Vec2 gap = offset - lower.to_next * along;
    return mix(lower.top, lower.next_top, along) + upper.radius + clearance * upper.thickness -
           dot(gap, gap) / (2 * arch_radius(upper.thickness, lower.thickness));
}

/// The spine samples that have been laid down, in a grid that repeats with the world.
class Pile {
public:
    Pile(Vec2 period, double thickest)
        : period_(period), thickest_(thickest), cells_(Size{cells_along(period.x), cells_along(period.y)}) {}

    void add(const SpineSample& sample) {
        cell_at(index_of(sample.at.x, period_.x, cells_.size().width),
                index_of(sample.at.y, period_.y, cells_.size().height))
            .push_back(sample);
        highest_ = std::max({highest_, sample.top, sample.next_top});
        longest_ = std::max(longest_, length(sample.to_next));
    }

    /// Returns the least height at which a sample's axis clears the ground and the pile.
    double height_for(const SpineSample& sample) {
        const double reach = longest_ + std::sqrt(2 * arch_radius(sample.thickness, thickest_) *
                                                  (highest_ + sample.thickness));
        const auto cells_near = [reach](double at, double period, int count) {
            const int first = index_of(at - reach, period, count);
            return std::pair{first, std::min(index_of(at + reach, period, count), first + count - 1)};
        };
        const auto [left, right] = cells_near(sample.at.x, period_.x, cells_.size().width);
        const auto [bottom, top] = cells_near(sample.at.y, period_.y, cells_.size().height);
        double height = sample.radius;
        for (int y = bottom; y <= top; ++y) {
            for (int x = left; x <= right; ++x) {
                for (const SpineSample& lower : cell_at(x, y)) {
                    if (std::max(lower.top, lower.next_top) + 2 * sample.thickness > height) {
                        height =
                            std::max(height, height_over(lower, sample,
                                                         shortest_offset(sample.at - lower.at, period_)));
                    }
                }
            }
        }
        return height;
    }

private:
    [[nodiscard]] int cells_along(double side) const {
        return floor_to_int(std::clamp(side / (3 * thickest_), 1.0, 256.0));
    }
    static int index_of(double at, double period, int count) { return floor_to_int(at / period * count); }
    std::vector<SpineSample>& cell_at(int x, int y) {
        const auto [columns, rows] = cells_.size();
        return *cells_.at((x % columns + columns) % columns, (y % rows + rows) % rows);
    }

    Vec2 period_;
    double thickest_;
    ImageOf<std::vector<SpineSample>> cells_;
    double highest_ = 0;
    double longest_ = 0;
};

/// Returns heights that sag gently from each of the given ones, as a stiff body does. `spacing` is the
/// distance between them.
std::vector<double> with_sag(const std::vector<double>& least, double spacing, double thickness) {
    constexpr double sag_radius = 7;
    std::vector<double> heights = least;
    for (std::size_t i = 0; i < least.size(); ++i) {
        for (std::size_t j = 0; j < least.size(); ++j) {
            const double apart = (static_cast<double>(i) - static_cast<double>(j)) * spacing;
            heights[i] = std::max(heights[i], least[j] - apart * apart / (2 * sag_radius * thickness));
        }
    }
    // Blurring rounds the creases where two arches meet.
    const std::vector<double> creased = heights;
    for (std::size_t i = 1; i + 1 < heights.size(); ++i) {
        heights[i] = (creased[i - 1] + creased[i] + creased[i + 1]) / 3;
    }
    return heights;
}

void set_tops(std::vector<SpineSample>& samples, const std::vector<double>& heights) {
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const std::size_t next = std::min(i + 1, samples.size() - 1);
        samples[i].top = heights[i] + samples[i].radius;
        samples[i].next_top = heights[next] + samples[next].radius;
    }
}

/// Returns by how much each sample must rise to clear the parts of its own body that are nearer to the tail.
std::vector<double> lifts_over_itself(std::vector<SpineSample> samples, const std::vector<double>& heights,
                                      double spacing) {
    // Parts that are nearer along the body than this many half widths cannot cross.
    constexpr double shortest_coil = 8;
    const auto apart = static_cast<std::size_t>(
        ceil_to_int(std::min(shortest_coil * samples.front().thickness / spacing, 1e6)));
    std::vector<double> lifts(samples.size());
    for (std::size_t i = samples.size(); i-- > 0;) {
        for (std::size_t j = i + apart; j < samples.size(); ++j) {
            lifts[i] = std::max(lifts[i], height_over(samples[j], samples[i], samples[i].at - samples[j].at) -
                                              heights[i]);
        }
        samples[i].top += lifts[i];
        samples[i].next_top += lifts[std::min(i + 1, lifts.size() - 1)];
    }
    return lifts;
}

std::vector<double> lay_down(const Body& body, Pile& pile) {
    const int count = spine_step_count(body.length, body.thickness);
    const double spacing = body.length / count;
    std::vector<SpineSample> samples;
    std::vector<double> heights;
    for (int i = 0; i <= count; ++i) {
        const auto along = [&](int index) {
            return static_cast<double>(body.joints.size() - 1) * std::min(index, count) / count;
        };
        const Vec2 at = spline_at(body.joints, along(i));
        samples.push_back(
            {at, spline_at(body.joints, along(i + 1)) - at, body.half_width(along(i)), body.thickness});
        heights.push_back(pile.height_for(samples.back()));
    }
    heights = with_sag(heights, spacing, body.thickness);
    set_tops(samples, heights);
    std::ranges::transform(heights,
                           with_sag(lifts_over_itself(samples, heights, spacing), spacing, body.thickness),
                           heights.begin(), std::plus());
    set_tops(samples, heights);
    std::ranges::for_each(samples, [&pile](const SpineSample& sample) { pile.add(sample); });
    return heights;
}

} // namespace

int spine_step_count(double length, double half_width) {
    return ceil_to_int(std::clamp(length / (1.2 * half_width), 4.0, 256.0));
}

std::vector<std::vector<double>> resting_heights(std::span<const Body> bodies, Vec2 period) {
    Pile pile(period, std::ranges::max_element(bodies, {}, &Body::thickness)->thickness);
    std::vector<std::vector<double>> heights;
    for (const Body& body : bodies) {
        heights.push_back(lay_down(body, pile));
    }
    return heights;
}

} // namespace seedreel::worms
