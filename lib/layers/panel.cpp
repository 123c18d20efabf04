#include "layers/panel.hpp"

#include "image/dither.hpp"

namespace seedreel {
namespace {

/// A gradient's colours at many even steps, as sRGB levels that are not yet rounded.
class ColorRamp {
public:
    explicit ColorRamp(const Between<std::vector<Color>>& stops) {
        const std::vector<Color>& later = stops.to.empty() ? stops.from : stops.to;
        for (std::size_t i = 0; i < levels_.size(); ++i) {
            const double along = static_cast<double>(i) / steps;
            const Oklab lab = mix(along_stops(stops.from, along), along_stops(later, along), stops.t);
            levels_[i] = srgb_levels(lab);
        }
    }

    [[nodiscard]] Vec3 at(double along) const {
        const double position = saturate(along) * steps;
        const auto index = std::min(static_cast<std::size_t>(position), steps - 1);
        return mix(levels_[index], levels_[index + 1], position - static_cast<double>(index));
    }

private:
    static Oklab along_stops(const std::vector<Color>& stops, double along) {
        const double position = along * static_cast<double>(stops.size() - 1);
        const auto index = static_cast<std::size_t>(position);
        return mix(to_oklab(stops[index]), to_oklab(stops[std::min(index + 1, stops.size() - 1)]),
                   position - static_cast<double>(index));
    }

    /// Any number of stops up to eight divides this evenly.
    static constexpr std::size_t steps = 420;
    std::array<Vec3, steps + 1> levels_;
};

} // namespace

Sprite paint_panel(const Layer& layer, const RoundedBox& box, Rect clip) {
    Sprite sprite(box.pixels_in(clip));
    const Bounds bounds = box.upright();
    const auto& stops = layer.panel;
    const bool is_plain = stops.from.size() == 1 && stops.to.size() <= 1;
    const Color plain =
        mix_in_oklab(stops.from.front(), (stops.to.empty() ? stops.from : stops.to).front(), stops.t);
    const ColorRamp ramp(stops);

    // As in CSS, the first and last colours fall on the corners.
    const Vec2 turn = direction(layer.angle / 360);
    const Vec2 towards{turn.y, -turn.x};
    const double run = std::abs(towards.x) * bounds.size.x + std::abs(towards.y) * bounds.size.y;
    const auto color_at = [&](int x, int y) {
        const Vec2 from_middle = box.from_middle(x, y);
        const Vec3 levels = ramp.at(layer.gradient == Gradient::linear
                                        ? 0.5 + dot(from_middle, towards) / run
                                        : std::sqrt(2.0) * length(Vec2{from_middle.x / bounds.size.x,
                                                                       from_middle.y / bounds.size.y}));
        const auto level = [noise = dither_at(x, y)](double exact) {
            return nearest_level(static_cast<float>(exact) + 0.98F * noise);
        };
        return Color{level(levels.x), level(levels.y), level(levels.z), 255};
    };
    for (int y = sprite.area().top; y < sprite.area().bottom; ++y) {
        for (int x = sprite.area().left; x < sprite.area().right; ++x) {
            Color& pixel = *sprite.at(x, y) = is_plain ? plain : color_at(x, y);
            pixel.a = nearest_level(static_cast<float>(255 * box.coverage(x, y)));
        }
    }
    return sprite;
}

} // namespace seedreel
