#include "kinds/worms/pile.hpp"

#include "kinds/worms/spline.hpp"

namespace seedreel::worms {
namespace {

/// A point on a body's axis, and the stretch from there to the next such point.
struct Bead {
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

/// Returns the least height at which the axis of `upper` clears the stretch `lower`. `offset` runs from
/// `lower` to `upper`. The arch is a parabola, which lies above the circle on which the two would touch.
double height_over(const Bead& lower, const Bead& upper, Vec2 offset) {
    // Smoothing the heights lowers the top of an arch by up to this share of the body's thickness.
    constexpr double clearance = 0.15;
    const double along = saturate(dot(offset, lower.to_next) / (dot(lower.to_next, lower.to_next) + 1e-18));
    const Vec2 gap = offset - lower.to_next * along;
    return mix(lower.top, lower.next_top, along) + upper.radius + clearance * upper.thickness -
           dot(gap, gap) / (2 * arch_radius(upper.thickness, lower.thickness));
}

/// The stretches that have been laid down, in a grid that repeats with the world.
class Pile {
public:
    Pile(Vec2 period, double thickest)
        : period_(period), thickest_(thickest), cells_(Size{cells_along(period.x), cells_along(period.y)}) {}

    void add(const Bead& bead) {
        cell_at(index_of(bead.at.x, period_.x, cells_.size().width),
                index_of(bead.at.y, period_.y, cells_.size().height))
            .push_back(bead);
        highest_ = std::max({highest_, bead.top, bead.next_top});
        longest_ = std::max(longest_, length(bead.to_next));
    }

    /// Returns the least height at which a bead's axis clears the ground and the pile.
    double height_for(const Bead& bead) {
        const double reach =
            longest_ + std::sqrt(2 * arch_radius(bead.thickness, thickest_) * (highest_ + bead.thickness));
        const auto cells_near = [reach](double at, double period, int count) {
            const int first = index_of(at - reach, period, count);
            return std::pair{first, std::min(index_of(at + reach, period, count), first + count - 1)};
        };
        const auto [left, right] = cells_near(bead.at.x, period_.x, cells_.size().width);
        const auto [bottom, top] = cells_near(bead.at.y, period_.y, cells_.size().height);
        double height = bead.radius;
        for (int y = bottom; y <= top; ++y) {
            for (int x = left; x <= right; ++x) {
                for (const Bead& lower : cell_at(x, y)) {
                    if (std::max(lower.top, lower.next_top) + 2 * bead.thickness > height) {
                        height = std::max(
                            height, height_over(lower, bead, shortest_offset(bead.at - lower.at, period_)));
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
    std::vector<Bead>& cell_at(int x, int y) {
        const auto [columns, rows] = cells_.size();
        return *cells_.at((x % columns + columns) % columns, (y % rows + rows) % rows);
    }

    Vec2 period_;
    double thickest_;
    ImageOf<std::vector<Bead>> cells_;
    double highest_ = 0;
    double longest_ = 0;
};

/// Returns heights that sag gently from each of the given ones, as a stiff body does. `spacing` is the
/// distance between them.
std::vector<double> draped(const std::vector<double>& least, double spacing, double thickness) {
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

void set_tops(std::vector<Bead>& beads, const std::vector<double>& heights) {
    for (std::size_t i = 0; i < beads.size(); ++i) {
        const std::size_t next = std::min(i + 1, beads.size() - 1);
        beads[i].top = heights[i] + beads[i].radius;
        beads[i].next_top = heights[next] + beads[next].radius;
    }
}

/// Returns by how much each bead must rise to clear the parts of its own body that are nearer to the tail.
std::vector<double> lifts_over_itself(std::vector<Bead> beads, const std::vector<double>& heights,
                                      double spacing) {
    // Parts that are nearer along the body than this many half widths cannot cross.
    constexpr double shortest_coil = 8;
    const auto apart = static_cast<std::size_t>(
        ceil_to_int(std::min(shortest_coil * beads.front().thickness / spacing, 1e6)));
    std::vector<double> lifts(beads.size());
    for (std::size_t i = beads.size(); i-- > 0;) {
        for (std::size_t j = i + apart; j < beads.size(); ++j) {
            lifts[i] =
                std::max(lifts[i], height_over(beads[j], beads[i], beads[i].at - beads[j].at) - heights[i]);
        }
        beads[i].top += lifts[i];
        beads[i].next_top += lifts[std::min(i + 1, lifts.size() - 1)];
    }
    return lifts;
}

std::vector<double> lay_down(const Body& body, Pile& pile) {
    const int count = stretch_count(body.length, body.thickness);
    const double spacing = body.length / count;
    std::vector<Bead> beads;
    std::vector<double> heights;
    for (int i = 0; i <= count; ++i) {
        const auto along = [&](int index) {
            return static_cast<double>(body.joints.size() - 1) * std::min(index, count) / count;
        };
        const Vec2 at = spline_at(body.joints, along(i));
        beads.push_back(
            {at, spline_at(body.joints, along(i + 1)) - at, body.half_width(along(i)), body.thickness});
        heights.push_back(pile.height_for(beads.back()));
    }
    heights = draped(heights, spacing, body.thickness);
    set_tops(beads, heights);
    std::ranges::transform(heights,
                           draped(lifts_over_itself(beads, heights, spacing), spacing, body.thickness),
                           heights.begin(), std::plus());
    set_tops(beads, heights);
    std::ranges::for_each(beads, [&pile](const Bead& bead) { pile.add(bead); });
    return heights;
}

} // namespace

int stretch_count(double length, double half_width) {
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
