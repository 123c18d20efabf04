#include "layers/shapes.hpp"
#include <optional>

namespace seedreel {
namespace {

/// Calls `visit(pixel, x, y)` for each.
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

constexpr int turning_density = 2;

/// The dense picture was moved right and down by `shift` of its own pixels.
Sprite turned(const Sprite& dense, Vec2 shift, const Turn& turn, Rect clip) {
    const Rect own = dense.area();
    constexpr double shrink = 1.0 / turning_density;
    Sprite sprite(turn.pixels_of({corner_of(own) * shrink, to_vector(own.size()) * shrink}, clip));
    for_each_pixel(sprite, [&](Color& pixel, int x, int y) {
        const Vec2 point = turn.undo({x + 0.5, y + 0.5}) * turning_density + shift - Vec2{0.5, 0.5};
        const int left = floor_to_int(point.x);
        const int top = floor_to_int(point.y);
        if (!own.grown(1).holds(left, top)) {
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

void wipe(Sprite& sprite, Bounds upright, const Turn& turn, double share) {
    const double edge = upright.corner.x + share * upright.size.x;
    for_each_pixel(sprite, [&](Color& pixel, int x, int y) {
        const double kept = saturate(edge - turn.undo({x + 0.5, y + 0.5}).x + 0.5);
        pixel.a = std::min(pixel.a, nearest_level(static_cast<float>(255 * kept)));
    });
}

std::vector<Curve> edges_of(const Sprite& sprite) {
    // Marching squares, between the centres of each four pixels.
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
    // As the angle nears 0, the result must near the upright picture. So a pixel then falls on one filtered
    // sample; or for vector art, whose samples are small areas, between the four that it holds.
    const Vec2 shift = is_vector ? Vec2{} : Vec2{0.5, 0.5};
    const auto denser = [shift](Bounds own) {
        return Bounds{own.corner * turning_density + shift, own.size * turning_density};
    };
    constexpr int far = 1 << 28;
    const Turn back{turn.pivot * turning_density, {turn.axis.x, -turn.axis.y}};
    const Rect needed =
        back.pixels_of(denser({corner_of(clip), to_vector(clip.size())}).grown(2), {-far, -far, far, far});
    return turned(make(denser(upright), denser(upright).pixels_in(needed), turning_density), shift, turn,
                  clip);
}

} // namespace seedreel
