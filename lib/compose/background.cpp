#include "compose/background.hpp"

namespace seedreel {

BackgroundStages::BackgroundStages(const Scene& scene, Size size)
    : is_opaque_(!scene.is_transparent()), back_layers_(scene.settings, LayerStack::Side::behind, size) {}

template <class Pixel>
Plate<Pixel> BackgroundStages::composite(const Drawing& drawing, const FrameTime& time) {
    const auto behind = drawing.sky ? std::optional(back_layers_(*drawing.sky, time)) : std::nullopt;
    const auto colors = [&] {
        const auto* drawn = std::get_if<Plate<Premultiplied>>(&drawing.picture);
        return drawn != nullptr
                   ? underlay_(fade_(*drawn, drawing.fade, drawing.background), behind, is_opaque_)
                   : std::get<Plate<Color>>(drawing.picture);
    };
    if constexpr (std::is_same_v<Pixel, Light>) {
        const auto* light = std::get_if<Plate<Light>>(&drawing.picture);
        return light != nullptr ? light_underlay_(*light, drawing.fade, drawing.background, behind)
                                : light_underlay_(colors());
    } else {
        return colors();
    }
}

template Plate<Color> BackgroundStages::composite(const Drawing&, const FrameTime&);
template Plate<Light> BackgroundStages::composite(const Drawing&, const FrameTime&);

std::size_t BackgroundStages::bytes_per_pixel(const Scene& scene) {
    const Settings& settings = scene.settings;
    return Fade::bytes_per_pixel + bytes_if(settings.has_layers_behind(), LayerStack::bytes_per_pixel) +
           bytes_if(settings.has_layers_behind() || scene.is_transparent(), Underlay::bytes_per_pixel) +
           bytes_if(settings.lens.highlights, sizeof(Light) + LightUnderlay::bytes_per_pixel);
}

} // namespace seedreel
