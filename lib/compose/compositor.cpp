#include "compose/compositor.hpp"

#include "system/stopwatch.hpp"

namespace seedreel {

Compositor::Compositor(const Scene& scene, Size size)
    : scene_(scene), lens_(scene.settings.lens),
      lens_animator_(scene.settings.animation, lens_.keys(), "lens."),
      back_layers_(scene.settings, LayerStack::Side::behind, size) {}

template <class Pixel> Plate<Pixel> Compositor::as(const Plate<Color>& picture) {
    if constexpr (std::is_same_v<Pixel, Light>) {
        return light_underlay_(picture);
    } else {
        return picture;
    }
}

template <class Pixel> Plate<Pixel> Compositor::flattened(const Drawing& drawing, const FrameTime& time) {
    const auto behind = drawing.sky ? std::optional(back_layers_(*drawing.sky, time)) : std::nullopt;
    if constexpr (std::is_same_v<Pixel, Light>) {
        if (const auto* light = std::get_if<Plate<Light>>(&drawing.picture)) {
            return light_underlay_(*light, drawing.fade, drawing.background, behind);
        }
    }
    const auto faded =
        fade_(std::get<Plate<Premultiplied>>(drawing.picture), drawing.fade, drawing.background);
    return as<Pixel>(underlay_(faded, behind, !scene_.is_transparent()));
}

template <class Pixel> Plate<Pixel> Compositor::through_lens(const FrameTime& time, const Draw& draw) {
    const Input input = draw(time);
    const Stopwatch stopwatch(Phase::compose);
    lens_animator_.apply(time);
    const auto* drawing = std::get_if<Drawing>(&input);
    Plate<Pixel> picture =
        drawing != nullptr ? flattened<Pixel>(*drawing, time) : as<Pixel>(std::get<Plate<Color>>(input));
    if (drawing != nullptr) {
        picture = std::get<DepthOfField<Pixel>>(depth_of_field_)(
            picture, drawing->nearness, lens_.aperture, lens_.focus_distance(drawing->subject_distance),
            drawing->plain_beyond);
    }
    return std::get<Bloom<Pixel>>(bloom_)(picture, lens_.bloom);
}

void Compositor::expose_field(int field, const FrameTime& time, const Draw& draw, const TakeExposure& take) {
    lens_animator_.apply(time);
    const std::vector<Fraction> delays = Shutter::delays(lens_, scene_.settings.fps);
    const auto developed = [this](const auto& picture) {
        const Stopwatch stopwatch(Phase::compose);
        return film_(picture, lens_);
    };
    // Light is averaged before the film. Each moment then has that one picture, under its own front layers.
    std::optional<Plate<Light>> light;
    for (const Fraction& delay : lens_.highlights ? delays : std::vector<Fraction>()) {
        light =
            light_shutter_(through_lens<Light>(scene_.settings.time_after(time, delay), draw), delays.size());
    }
    for (const Fraction& delay : delays) {
        take({light ? developed(*light)
                    : developed(through_lens<Color>(scene_.settings.time_after(time, delay), draw)),
              field, delay, delays.size()});
        if (light) {
            light->damage.clear();
        }
    }
}

void Compositor::expose(const FrameTime& time, Interlace interlace, const Draw& draw,
                        const TakeExposure& take) {
    for (int field = 0; field < (interlace == Interlace::progressive ? 1 : 2); ++field) {
        expose_field(field, scene_.settings.time_after(time, Fraction(field, 2) / scene_.settings.fps), draw,
                     take);
    }
}

std::size_t Compositor::bytes_per_pixel(const Scene& scene) {
    const Settings& settings = scene.settings;
    const Lens lens = settings.strongest_lens();
    const auto when = [](bool is_used, std::size_t bytes) { return is_used ? bytes : 0; };
    return Fade::bytes_per_pixel + when(settings.has_layers_behind(), LayerStack::bytes_per_pixel) +
           when(settings.has_layers_behind() || scene.is_transparent(), Underlay::bytes_per_pixel) +
           when(lens.highlights, sizeof(Light) + LightUnderlay::bytes_per_pixel +
                                     when(lens.shutter > 0, LightShutter::bytes_per_pixel)) +
           when(lens.aperture > 0, lens.highlights ? DepthOfField<Light>::bytes_per_pixel
                                                   : DepthOfField<Color>::bytes_per_pixel) +
           when(lens.bloom > 0,
                lens.highlights ? Bloom<Light>::bytes_per_pixel : Bloom<Color>::bytes_per_pixel) +
           Film::bytes_per_pixel;
}

} // namespace seedreel
