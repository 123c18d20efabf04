#include "post/layers/shapes.hpp"

#include "core/image/path.hpp"
#include "core/image/srgb.hpp"
#include "io/image/picture.hpp"

#include <numbers>
#include <optional>

namespace seedreel {
namespace {

/// Calls `visit(pixel, x, y)` for each pixel of a sprite.
template <class Visit> void for_each_pixel(Sprite& sprite, const Visit& visit) {
    const Rect area = sprite.area();
    for (int y = area.top; y < area.bottom; ++y) {
        for (int x = area.left; x < area.right; ++x) {
            visit(*sprite.at(x, y), x, y);
        }
    }
}

Color pixel_or_clear(const Sprite& sprite, int x, int y) {
    return sprite.area().holds(x, y) ? *sprite.at(x, y) : transparent;
}

Vec2 corner_of(Rect area) { return {static_cast<double>(area.left), static_cast<double>(area.top)}; }

/// An image that is to be rotated is first made at this many times its final resolution.
constexpr int turning_density = 2;

/// Rotates `dense`, an image at `turning_density` times the final resolution, and samples it down to the part
/// in `clip`. `shift` is how far `dense` was moved right and down when it was made, in its pixels.
Sprite turned(const Sprite& dense, Vec2 shift, const Turn& turn, Rect clip) {
    const Rect dense_area = dense.area();
    constexpr double shrink = 1.0 / turning_density;
    Sprite sprite(
        turn.pixels_of({corner_of(dense_area) * shrink, to_vector(dense_area.size()) * shrink}, clip));
    for_each_pixel(sprite, [&](Color& pixel, int x, int y) {
        const Vec2 point = turn.undo({x + 0.5, y + 0.5}) * turning_density + shift - Vec2{0.5, 0.5};
        const int left = floor_to_int(point.x);
        const int top = floor_to_int(point.y);
        if (!dense_area.grown(1).holds(left, top)) {
            return;
        }
        const auto row = [&](int at) {
            const Rgba first = premultiplied(pixel_or_clear(dense, left, at));
            return first + (premultiplied(pixel_or_clear(dense, left + 1, at)) - first) *
                               static_cast<float>(point.x - left);
        };
        const Rgba upper = row(top);
        pixel = straight(upper + (row(top + 1) - upper) * static_cast<float>(point.y - top));
    });
    return sprite;
}

} // namespace

Sprite filled(const RoundedBox& box, Color color, Rect clip) {
    Sprite sprite(box.pixels_in(clip));
    for_each_pixel(sprite, [&](Color& pixel, int x, int y) {
        pixel = {color.r, color.g, color.b, nearest_level(static_cast<float>(color.a * box.coverage(x, y)))};
    });
    return sprite;
}

void crop(Sprite& sprite, const RoundedBox& box) {
    for_each_pixel(sprite, [&box](Color& pixel, int x, int y) {
        pixel.a = std::min(pixel.a, nearest_level(static_cast<float>(255 * box.coverage(x, y))));
    });
}

void wipe(Sprite& sprite, Bounds upright, const Turn& turn, double share, WipeSide kept_side) {
    const double edge = upright.corner.x + share * upright.size.x;
    for_each_pixel(sprite, [&](Color& pixel, int x, int y) {
        const double kept =
            saturate((edge - turn.undo({x + 0.5, y + 0.5}).x) * (kept_side == WipeSide::left ? 1 : -1) + 0.5);
        pixel.a = std::min(pixel.a, nearest_level(static_cast<float>(255 * kept)));
    });
}

std::vector<Curve> edges_of(const Sprite& sprite) {
    // This is marching squares, on cells whose corners are the centres of four neighbouring pixels.
    constexpr std::array<std::array<int, 2>, 5> around{{{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}}};
    std::vector<Curve> edges;
    std::optional<Vec2> start;
    for (int y = sprite.area().top - 1; y < sprite.area().bottom; ++y) {
        for (int x = sprite.area().left - 1; x < sprite.area().right; ++x) {
            for (std::size_t side = 0; side < 4; ++side) {
                const auto [x0, y0] = around[side];
                const auto [x1, y1] = around[side + 1];
                const double from = pixel_or_clear(sprite, x + x0, y + y0).a - 127.5;
                const double to = pixel_or_clear(sprite, x + x1, y + y1).a - 127.5;
                if (from * to > 0) {
                    continue;
                }
                const Vec2 crossing = mix(Vec2{x + x0 + 0.5, y + y0 + 0.5}, Vec2{x + x1 + 0.5, y + y1 + 0.5},
                                          from / (from - to));
                if (start) {
                    edges.push_back({*start, *start, crossing, crossing});
                }
                start = start ? std::nullopt : std::optional(crossing);
            }
        }
    }
    return edges;
}

Sprite turned_picture(Bounds upright, const Turn& turn, Rect clip, bool is_vector, const MakePicture& make) {
    if (turn.is_none()) {
        return make(upright, clip, 1);
    }
    // As the angle nears 0, the result must approach the unrotated image. So at 0, a pixel's centre falls
    // exactly on one filtered sample of a bitmap. Each sample of vector art covers a small area, so there the
    // centre falls between the four samples that the pixel holds.
    const Vec2 shift = is_vector ? Vec2{} : Vec2{0.5, 0.5};
    const auto denser = [shift](Bounds bounds) {
        return Bounds{bounds.corner * turning_density + shift, bounds.size * turning_density};
    };
    constexpr int far = 1 << 28;
    const Turn back{turn.pivot * turning_density, {turn.axis.x, -turn.axis.y}};
    const Rect needed =
        back.pixels_of(denser({corner_of(clip), to_vector(clip.size())}).grown(2), {-far, -far, far, far});
    return turned(make(denser(upright), denser(upright).pixels_in(needed), turning_density), shift, turn,
                  clip);
}

namespace {

/// The radius of the hole in a ring-shaped spectrum, as a fraction of the ring's outer radius.
constexpr double ring_hole = 0.66;

Color color_along(const std::vector<Color>& stops, double along) {
    const double position = along * static_cast<double>(stops.size() - 1);
    const auto index = static_cast<std::size_t>(position);
    return mix_in_oklab(stops[index], stops[std::min(index + 1, stops.size() - 1)],
                        position - static_cast<double>(index));
}

/// Returns the outline of bar number `index` in a spectrum of `count` bars. A bar whose `height` is 0 still
/// has a small length, so that the spectrum is visible during silence.
std::vector<Curve> bar_outline(BarShape shape, double index, double count, double height, Bounds bounds,
                               double radius) {
    constexpr double fullness = 0.62;
    const double outer = std::min(bounds.size.x, bounds.size.y) / 2;
    const bool is_ring = shape == BarShape::ring;
    const double longest = is_ring ? outer * (1 - ring_hole) : bounds.size.y;
    const double width =
        fullness * (is_ring ? 2 * std::numbers::pi * outer * ring_hole : bounds.size.x) / count;
    const double length = mix(std::min(width, 0.1 * longest), longest, height);
    // The bar is built standing on the origin, and then moved to its place.
    std::vector<Curve> curves;
    add_rounded_rectangle({{-width / 2, shape == BarShape::mirror ? -length / 2 : -length}, {width, length}},
                          std::min({radius, width / 2, length / 2}), curves);
    const Vec2 right = is_ring ? direction((index + 0.5) / count) : Vec2{1, 0};
    const Vec2 down = perpendicular(right);
    const Vec2 foot = is_ring ? bounds.size * 0.5 - down * (outer * ring_hole)
                              : Vec2{bounds.size.x * (index + 0.5) / count,
                                     bounds.size.y * (shape == BarShape::mirror ? 0.5 : 1)};
    for (Curve& curve : curves) {
        for (Vec2& point : curve) {
            point = bounds.corner + foot + right * point.x + down * point.y;
        }
    }
    return curves;
}

} // namespace

std::vector<Ink> bars_of(const Layer& layer, std::span<const float> heights, Bounds bounds, double radius) {
    std::vector<Ink> bars;
    const auto count = static_cast<double>(heights.size());
    const auto& stops = layer.color;
    for (const float height : bounds.size.x > 0 && bounds.size.y > 0 ? heights : std::span<const float>()) {
        const auto index = static_cast<double>(bars.size());
        const double along = index / (count - 1);
        const Color color =
            mix_in_oklab(color_along(stops.from, along),
                         color_along(stops.to.empty() ? stops.from : stops.to, along), stops.t);
        bars.push_back({bar_outline(layer.spectrum.shape, index, count, height, bounds, radius), color});
    }
    return bars;
}

namespace {

/// A colour in Oklab, with an alpha from 0 to 255.
struct GradientColor {
    Oklab lab;
    double alpha = 0;

    [[nodiscard]] GradientColor towards(const GradientColor& other, double t) const {
        return {mix(lab, other.lab, weighted_by_alpha(alpha, other.alpha, t)), mix(alpha, other.alpha, t)};
    }
};

/// A lookup table of a gradient's colours at even steps, as sRGB levels and alphas that are not yet rounded.
class ColorRamp {
public:
    explicit ColorRamp(const Between<std::vector<Color>>& stops) {
        const std::vector<Color>& later = stops.to.empty() ? stops.from : stops.to;
        for (std::size_t i = 0; i < levels_.size(); ++i) {
            const double along = static_cast<double>(i) / steps;
            const GradientColor color =
                along_stops(stops.from, along).towards(along_stops(later, along), stops.t);
            levels_[i] = srgb_levels(color.lab);
            alphas_[i] = color.alpha;
        }
    }

    /// Returns the levels and the alpha at a place from 0 to 1.
    [[nodiscard]] std::pair<Vec3, double> at(double along) const {
        const double position = saturate(along) * steps;
        const auto index = std::min(static_cast<std::size_t>(position), steps - 1);
        const double t = position - static_cast<double>(index);
        return {
            mix(levels_[index], levels_[index + 1], weighted_by_alpha(alphas_[index], alphas_[index + 1], t)),
            mix(alphas_[index], alphas_[index + 1], t)};
    }

private:
    static GradientColor along_stops(const std::vector<Color>& stops, double along) {
        const double position = along * static_cast<double>(stops.size() - 1);
        const auto index = static_cast<std::size_t>(position);
        const auto stop = [&stops](std::size_t at) {
            const Color color = stops[std::min(at, stops.size() - 1)];
            return GradientColor{to_oklab(color), static_cast<double>(color.a)};
        };
        return stop(index).towards(stop(index + 1), position - static_cast<double>(index));
    }

    /// The number of steps in a gradient's table. It is divisible by 1 to 7, so each of up to eight colour
    /// stops falls exactly on a step.
    static constexpr std::size_t steps = 420;
    std::array<Vec3, steps + 1> levels_;
    std::array<double, steps + 1> alphas_{};
};

} // namespace

Sprite paint_panel(const Layer& layer, const RoundedBox& box, Rect clip) {
    Sprite sprite(box.pixels_in(clip));
    const Bounds bounds = box.upright();
    const auto& stops = layer.panel.colors;
    const bool is_plain = stops.from.size() == 1 && stops.to.size() <= 1;
    const Color plain =
        mix_in_oklab(stops.from.front(), (stops.to.empty() ? stops.from : stops.to).front(), stops.t);
    const ColorRamp ramp(stops);

    // As in CSS, a gradient's first and last colours fall on the panel's corners.
    const Vec2 turn = direction(layer.panel.angle / 360);
    const Vec2 towards{turn.y, -turn.x};
    const double run = std::abs(towards.x) * bounds.size.x + std::abs(towards.y) * bounds.size.y;
    const auto color_at = [&](int x, int y) {
        const Vec2 from_middle = box.from_middle(x, y);
        const auto [levels, alpha] =
            ramp.at(layer.panel.gradient == Gradient::linear
                        ? 0.5 + dot(from_middle, towards) / run
                        : std::sqrt(2.0) *
                              length(Vec2{from_middle.x / bounds.size.x, from_middle.y / bounds.size.y}));
        const auto level = [noise = dither_at(x, y)](double exact) {
            return nearest_level(static_cast<float>(exact) + 0.98F * noise);
        };
        return Color{level(levels.x), level(levels.y), level(levels.z), level(alpha)};
    };
    for (int y = sprite.area().top; y < sprite.area().bottom; ++y) {
        for (int x = sprite.area().left; x < sprite.area().right; ++x) {
            Color& pixel = *sprite.at(x, y) = is_plain ? plain : color_at(x, y);
            pixel.a = nearest_level(static_cast<float>(pixel.a * box.coverage(x, y)));
        }
    }
    return sprite;
}

Sprite Stroke::around(Sprite panel, const RoundedBox& box, Rect clip) const {
    Sprite line = filled(box.grown(width), color, clip);
    for_each_pixel(line, [&](Color& pixel, int x, int y) {
        // The line's alpha is chosen so that, under the panel, it shows in just the part of the pixel that is
        // outside the box.
        const double outside = std::max(pixel.a - color.a * box.coverage(x, y), 0.0);
        pixel.a = nearest_level(
            static_cast<float>(outside / std::max(1 - pixel_or_clear(panel, x, y).a / 255.0, 1e-3)));
    });
    return stacked(std::move(line), std::move(panel));
}

Sprite Stroke::under(Sprite shape, std::span<const Curve> edges, Rect clip) const {
    return width > 0 ? stacked(tinted(stroke_path(edges, width, clip), color), std::move(shape)) : shape;
}

Sprite paint_inks(std::span<const Ink> inks, LetterColors colors, const Turn& turn, const Stroke& stroke,
                  Rect clip) {
    // Letters that touch must be filled as one path, or a seam would show between them.
    std::vector<Curve> letters;
    std::vector<Curve> lit_letters;
    bool is_translucent = false;
    std::vector<Curve> edges;
    std::vector<Sprite> colored;
    for (const Ink& ink : inks) {
        const Color color = ink.color.value_or(ink.is_highlighted ? colors.highlight : colors.plain);
        is_translucent = is_translucent || (color.a < 255 && !ink.is_layer);
        std::vector<Curve> curves = ink.curves;
        for (Curve& curve : curves) {
            std::ranges::transform(curve, curve.begin(), [&turn](Vec2 point) { return turn.apply(point); });
        }
        if (!ink.png.empty() && !turn.pixels_of(ink.png_bounds, clip).empty()) {
            const Image image = decode_image(ink.png).image;
            colored.push_back(turned_picture(ink.png_bounds, turn, clip, false,
                                             std::bind_front(resampled, ImageView(image))));
            curves = stroke.width > 0 ? edges_of(colored.back()) : curves;
        } else if (ink.color || ink.is_layer) {
            colored.push_back(tinted(fill_path(curves, clip), color));
        } else {
            std::ranges::copy(curves, std::back_inserter(ink.is_highlighted ? lit_letters : letters));
        }
        edges.insert(edges.end(), curves.begin(), curves.end());
    }
    Rect area;
    for (const Sprite& part : colored) {
        area = area.joined(part.area());
    }
    Sprite parts(area);
    for (const Sprite& part : colored) {
        lay_over(part, parts);
    }
    Sprite body = stacked(std::move(parts), tinted(fill_path(letters, clip), colors.plain));
    if (!lit_letters.empty()) {
        body = stacked(std::move(body), tinted(fill_path(lit_letters, clip), colors.highlight));
    }
    if (!is_translucent || stroke.width <= 0) {
        return stroke.under(std::move(body), edges, clip);
    }
    // The half of the stroke that lies inside the letters would show through them.
    Sprite line = stroke.under({}, edges, clip);
    const Sprite inside = tinted(fill_path(edges, clip), rgb(0));
    for_each_pixel(line, [&](Color& pixel, int x, int y) {
        pixel.a = static_cast<std::uint8_t>(pixel.a * (255 - pixel_or_clear(inside, x, y).a) / 255);
    });
    return stacked(std::move(line), std::move(body));
}

} // namespace seedreel
