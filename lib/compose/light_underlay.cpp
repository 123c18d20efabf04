#include "compose/light_underlay.hpp"

namespace seedreel {
namespace {

Light as_light(Color color) {
    const float alpha = static_cast<float>(color.a) / 255;
    return {light_for(color) * alpha, alpha};
}

/// Fades, fog and shadows are blended in levels everywhere else. The roots of light are close to those, so
/// they look the same here. These two go there and back, and keep the colour premultiplied.
Light to_roots(Light light) { return {roots(light.color * light.alpha), light.alpha}; }
Light from_roots(Light own) { return {own.color * own.color * (1 / greatest(own.alpha, 1e-6F)), own.alpha}; }

Light weighed_sum(Light a, float of_a, Light b, float of_b) {
    return {a.color * of_a + b.color * of_b, a.alpha * of_a + b.alpha * of_b};
}

} // namespace

Plate<Light> LightUnderlay::operator()(const Plate<Light>& picture, const FadeMask& mask, Color background,
                                       const std::optional<Plate<Color>>& underlay) {
    if (mask.amounts.empty() && !underlay) {
        return output_.bypassed(picture);
    }
    const Size size = picture.size();
    const Light faded_to = to_roots(as_light(background));
    const auto pixel_at = [&](int x, int y) {
        Light own = to_roots(*picture.image.at(x, y));
        if (!mask.amounts.empty()) {
            const int square = mask.square_at(y, size) * mask.columns + mask.square_at(x, size);
            const float amount = static_cast<float>(mask.amounts[static_cast<std::size_t>(square)]) / 256;
            own = weighed_sum(own, 1 - amount, faded_to, amount);
        }
        return from_roots(
            underlay ? weighed_sum(own, 1, to_roots(as_light(*underlay->image.at(x, y))), 1 - own.alpha)
                     : own);
    };
    return output_.repainted({mask, background}, size,
                             underlay ? joined(size, picture.damage, underlay->damage) : picture.damage,
                             [&](Rect area, ImageSpan<Light> result) { compute(area, result, pixel_at); });
}

Plate<Light> LightUnderlay::operator()(const Plate<Color>& picture) {
    return output_.repainted({}, picture.size(), picture.damage, [&](Rect area, ImageSpan<Light> result) {
        compute(area, result, [&](int x, int y) { return as_light(*picture.image.at(x, y)); });
    });
}

} // namespace seedreel
