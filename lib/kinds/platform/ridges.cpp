#include "kinds/platform/ridges.hpp"

namespace seedreel::platform {
namespace {

/// The width in pixels of the vertical strips that ridges are filled in. It matches llvmpipe's tiles.
constexpr int strip = 64;

/// Rounds `y` up to an even row. Fills between even rows are the quickest to draw.
int even_from(double y) { return 2 * ceil_to_int(y / 2); }

int column_width(Size size) {
    int width = 2;
    while (width < 16 && width * 64 < size.short_side()) {
        width *= 2;
    }
    return width;
}

/// Returns how far the light reaches down from a point of a crest, where y changes by `slope` for each pixel.
double lit_depth(const RimLight& light, Vec2 point, double slope) {
    const Vec2 to_sun = (light.sun - point) * (1 / light.range);
    // A crest in front of the sun is lit from behind, whichever way it slopes.
    const double sideways = to_sun.x / std::sqrt(to_sun.x * to_sun.x + 0.04);
    const double facing = smoothstep(0.35 + 1.6 * sideways * normalized(Vec2{slope, 1}).x);
    return light.depth * facing / (1 + dot(to_sun, to_sun));
}

} // namespace

Ridges::Ridges(Size size, bool fills_hidden_parts)
    : size_(size), fills_hidden_parts_(fills_hidden_parts), column_(column_width(size_)),
      floors_(static_cast<std::size_t>((size_.width + strip - 1) / strip), size_.height) {}

void Ridges::hide(double left, double right, double top) {
    for (int i = std::max(ceil_to_int(left / strip), 0); i < std::ssize(floors_) && (i + 1) * strip <= right;
         ++i) {
        int& floor = floors_[static_cast<std::size_t>(i)];
        floor = std::min(floor, even_from(top));
    }
}

void Ridges::add(const std::function<double(double)>& height, const Paint& paint,
                 const std::optional<RimLight>& light) {
    ++id_;
    if (fills_hidden_parts_) {
        std::ranges::fill(floors_, size_.height);
    }
    const double spacing = column_ / 2.0;
    std::vector<double> crest(floors_.size() * static_cast<std::size_t>(2 * strip / column_) + 1);
    std::vector<double> lit_depths(crest.size());
    for (std::size_t i = 0; i < crest.size(); ++i) {
        const double x = static_cast<double>(i) * spacing;
        crest[i] = height(x);
        lit_depths[i] =
            light ? lit_depth(*light, {x, crest[i]},
                              (height(x + light->depth) - height(x - light->depth)) / (2 * light->depth))
                  : 0;
    }
    // The light is painted as silhouettes that each rise a little above the one before, and are a little
    // brighter.
    const int steps = light ? 7 : 0;
    std::vector<double> heights(crest.size());
    for (int step = 0; step <= steps; ++step) {
        const double share = step > 0 ? static_cast<double>(step) / steps : 0;
        const double lowered_by = step < steps ? (1 - share) * (1 - 0.8 * share) : 0;
        std::ranges::transform(crest, lit_depths, heights.begin(),
                               [&](double y, double depth) { return y + depth * lowered_by; });
        const auto lit = [&](Color color) {
            return light ? blend(color, with_opacity(light->color, 1),
                                 share * (0.3 + 0.7 * share) * light->color.a / 255)
                         : color;
        };
        add_silhouette(heights, {lit(paint.top), paint.from, lit(paint.bottom), paint.to});
    }
}

void Ridges::add_silhouette(std::span<const double> heights, const Paint& paint) {
    Shapes fills;
    int left = 0;
    for (int& floor : floors_) {
        const std::size_t first = front_to_back_.size();
        int solid = 0;
        for (int x = left; x < left + strip; x += column_) {
            const auto at = static_cast<std::size_t>(2 * x / column_);
            const std::array parabola{heights[at], heights[at + 1], heights[at + 2]};
            const auto [high, low] = std::ranges::minmax(parabola);
            // A steep edge's soft fringe reaches further up and down.
            const double fringe = 1 + (low - high) * (0.13 + 0.5 / column_);
            solid = std::max(solid, even_from(low + fringe));
            front_to_back_.emplace_back(
                Slope{{x, floor_to_int(high - fringe), x + column_, 0}, parabola, paint});
        }
        solid = std::min(solid, floor);
        for (std::size_t i = first; i < front_to_back_.size(); ++i) {
            std::get<Slope>(front_to_back_[i]).area.bottom = solid;
        }
        fills.emplace_back(FilledRect{{left, solid, left + strip, floor}, paint});
        floor = solid;
        left += strip;
    }
    add(std::move(fills));
}

void Ridges::add(Shapes shapes) {
    front_to_back_.insert(front_to_back_.end(), shapes.rbegin(), shapes.rend());
    label(front_to_back_, id_);
}

void Ridges::finish(Shapes& shapes) const {
    shapes.insert(shapes.end(), front_to_back_.rbegin(), front_to_back_.rend());
}

} // namespace seedreel::platform
