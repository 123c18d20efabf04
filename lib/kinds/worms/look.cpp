#include "kinds/worms/look.hpp"
#include "core/image/srgb.hpp"

namespace seedreel::worms {
namespace {

/// Lays a smooth curve along a body's joints, from the tail to the head, in pixels: arcs that touch
/// each segment at its middle, and the outer halves of the first and last segments.
class SplineBuilder {
public:
    SplineBuilder(const Body& body, const Options& options, Size size)
        : body_(body), options_(options), pixels_(options.zoom * size.short_side() / 2.0),
          centre_(Vec2{size.width / 2.0, size.height / 2.0} - Vec2{options.pan.x, -options.pan.y} * pixels_),
          segments_(static_cast<double>(body.joints.size() - 1)) {}

    std::vector<CrossSection> build() {
        // The width changes as a square root near a tip, so these sample positions are denser there.
        static constexpr std::array few_steps{0.0, 0.03, 0.14, 0.5};
        static constexpr std::array many_steps{0.0, 0.004, 0.016, 0.04, 0.08, 0.14, 0.22, 0.34, 0.5};
        const std::span<const double> tip_steps =
            is_smooth() ? std::span<const double>(many_steps) : few_steps;
        const std::size_t last = body_.joints.size() - 2;
        sections_.reserve(2 * (last + tip_steps.size()));
        for (const double step : tip_steps) {
            add(point_on(last, 1 - step));
        }
        Point from = point_on(last, 0.5);
        for (std::size_t segment = last; segment > 0; --segment) {
            const Point to = point_on(segment - 1, 0.5);
            add_arc(from, to, 0);
            from = to;
        }
        for (auto step = tip_steps.rbegin() + 1; step != tip_steps.rend(); ++step) {
            add(point_on(0, *step));
        }
        if (is_smooth()) {
            sections_.insert(sections_.begin(), beyond_tip(sections_[0], sections_[1]));
            sections_.push_back(beyond_tip(sections_.back(), sections_[sections_.size() - 2]));
        }
        return std::move(sections_);
    }

private:
    struct Point {
        Vec2 at;
        Vec2 tangent;
        /// The distance from the head, in segments.
        double along;
        double half_width;
    };

    [[nodiscard]] bool is_smooth() const { return options_.smooth && options_.style == Style::glossy; }

    /// Returns a cross-section that extends the outline past a tip, so that the pixels just beyond the tip
    /// get their partial coverage.
    static CrossSection beyond_tip(CrossSection tip, const CrossSection& inner) {
        constexpr double pixels = 0.6;
        const Vec2 outward = tip.centre - inner.centre;
        tip.half_width = -pixels * std::clamp(inner.half_width / std::max(length(outward), 1e-6), 1.0, 12.0);
        tip.centre = tip.centre + tip.tangent * std::copysign(pixels, dot(outward, tip.tangent));
        return tip;
    }

    [[nodiscard]] Point point_on(std::size_t segment, double t) const {
        const Vec2 front = body_.joints[segment];
        const Vec2 back = body_.joints[segment + 1];
        const Vec2 at = mix(front, back, t);
        const double along = static_cast<double>(segment) + t;
        return {centre_ + Vec2{at.x, -at.y} * pixels_, normalized(Vec2{front.x - back.x, back.y - front.y}),
                along, width(along)};
    }

    /// Adds the cross-sections after `from`, up to `to`. It halves the arc until each part bends little and
    /// its outline is accurate.
    void add_arc(const Point& from, const Point& to, int depth) {
        constexpr int deepest = 4;
        constexpr double least_cosine = 0.88;
        constexpr double most_outline_error = 0.2;
        const double along = (from.along + to.along) / 2;
        const double half_width = width(along);
        const double outline_error = std::abs(half_width - (from.half_width + to.half_width) / 2);
        // Silk is subdivided further, because the twist that is applied later bends its outline more.
        const int shallowest = options_.style == Style::silk && length(to.at - from.at) > 8 ? 2 : 0;
        if (depth == deepest || (depth >= shallowest && dot(from.tangent, to.tangent) >= least_cosine &&
                                 outline_error <= most_outline_error)) {
            add(to);
            return;
        }
        const Vec2 sum = from.tangent + to.tangent;
        const Vec2 sag = (from.tangent - to.tangent) * (length(to.at - from.at) / (4 + 2 * length(sum)));
        const Point middle{mix(from.at, to.at, 0.5) + sag, normalized(sum), along, half_width};
        add_arc(from, middle, depth + 1);
        add_arc(middle, to, depth + 1);
    }

    [[nodiscard]] double width(double along) const { return body_.half_width(along) * pixels_; }

    void add(const Point& point) {
        const double t = point.along / segments_;
        // A pale head and a darker tail show which way the worm is going.
        const double tone = 0.3 * smoothstep(1 - t * 4) - 0.18 * smoothstep(t * 2 - 1);
        sections_.push_back({point.at, point.tangent, point.half_width,
                             options_.style == Style::silk ? t : options_.rings * t, tone});
    }

    const Body& body_;
    const Options& options_;
    double pixels_;
    Vec2 centre_;
    double segments_;
    std::vector<CrossSection> sections_;
};

/// Gives a ribbon its colours and its twist. Each section's phase says how far it is from the head, 0 to 1.
void weave_silk(const Body& body, std::array<Color, 2> colors, const Options& options,
                std::vector<CrossSection>& sections) {
    const Oklab head = to_oklab(colors[0]);
    const Oklab tail = to_oklab(colors[1]);
    // The twist depends on the body's direction, so it moves with the body and repeats in a loop.
    const Vec2 course = body.joints.front() - body.joints.back();
    const double sway = (course.x + 0.6 * course.y) /
                        (length(body.joints[1] - body.joints[0]) * static_cast<double>(body.joints.size()));
    for (CrossSection& section : sections) {
        const double t = section.phase;
        const Vec2 twist = direction(options.twists * t / 2 + 0.2 * sway);
        // A ribbon that is seen edge-on keeps a little width, and is more opaque.
        const double flatness = std::sqrt(0.02 + 0.98 * twist.x * twist.x);
        section.half_width *= flatness;
        section.turn = twist.y * twist.x / flatness;
        section.color = from_oklab(mix(head, tail, smoothstep(t)));
        section.opacity =
            std::min(options.opacity / mix(flatness, 1.0, 0.4), 1.3) * smoothstep(5 * std::min(t, 1 - t));
    }
}

/// Adds each run of cross-sections that shows in the frame when they are moved by `shift`.
void add_visible(const std::vector<CrossSection>& sections, Vec2 shift, double margin, Ribbon ribbon,
                 Size size, Shapes& shapes) {
    const auto finish = [&] {
        if (ribbon.sections.size() > 1) {
            shapes.emplace_back(ribbon);
        }
        ribbon.sections.clear();
    };
    ribbon.sections.reserve(sections.size());
    for (CrossSection section : sections) {
        section.centre = section.centre + shift;
        if (section.centre.x < -margin || section.centre.y < -margin ||
            section.centre.x > size.width + margin || section.centre.y > size.height + margin) {
            finish();
        } else {
            ribbon.sections.push_back(section);
        }
    }
    finish();
}

} // namespace

void describe_body(const Body& body, std::array<Color, 2> colors, const Options& options, Size size,
                   Shapes& shapes) {
    std::vector<CrossSection> sections = SplineBuilder(body, options, size).build();
    if (options.style == Style::silk) {
        weave_silk(body, colors, options, sections);
    }
    const double pixels = options.zoom * size.short_side() / 2.0;
    const double segment = length(body.joints[1] - body.joints[0]) * pixels;

    Ribbon ribbon;
    ribbon.color = colors[0];
    ribbon.is_smooth = options.smooth && options.style == Style::glossy;
    ribbon.style = static_cast<Ribbon::Style>(options.style);
    if (options.style == Style::glossy || options.style == Style::glow) {
        ribbon.halo = options.style == Style::glow ? 0.6 : options.shadow;
    }
    if (options.rings > 0) {
        // Rings only a few pixels apart would flicker, so they fade out.
        const double spacing = segment * static_cast<double>(body.joints.size() - 1) / options.rings;
        ribbon.rings = saturate((spacing - 2) / 4);
    }

    const double margin = segment + 2 * ribbon_reach * body.thickness * pixels + 2;
    if (options.edges == Edges::clamp) {
        add_visible(sections, {}, margin, ribbon, size, shapes);
        return;
    }
    // What trails out of one edge comes in at the other.
    const auto copies = [&](double Vec2::* axis, int side) {
        const auto [low, high] = std::ranges::minmax_element(
            sections, {}, [axis](const CrossSection& section) { return section.centre.*axis; });
        return std::pair{ceil_to_int((-margin - high->centre.*axis) / (side * options.zoom)),
                         floor_to_int((side + margin - low->centre.*axis) / (side * options.zoom))};
    };
    const auto [first_column, last_column] = copies(&Vec2::x, size.width);
    const auto [first_row, last_row] = copies(&Vec2::y, size.height);
    for (int row = first_row; row <= last_row; ++row) {
        for (int column = first_column; column <= last_column; ++column) {
            add_visible(
                sections,
                Vec2{static_cast<double>(column) * size.width, static_cast<double>(row) * size.height} *
                    options.zoom,
                margin, ribbon, size, shapes);
        }
    }
}

} // namespace seedreel::worms
