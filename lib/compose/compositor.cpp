#include "compose/compositor.hpp"

#include "stamp/layout.hpp"
#include "system/stopwatch.hpp"

namespace seedreel {

Compositor::Compositor(const Scene& scene, Size size)
    : scene_(scene), lens_(scene.settings.lens),
      lens_animator_(scene.settings.animation, lens_.keys(), "lens."),
      back_layers_(scene.settings, LayerStack::Side::behind, size),
      front_layers_(scene.settings, LayerStack::Side::front, size) {
    if (const Settings& own = scene.settings; own.stamp) {
        stamp_.emplace(StampSource{own.frame_count(), own.fps, size, own.audio.empty()});
    }
}

template <class Pixel> Plate<Pixel> Compositor::as(const Plate<Color>& picture) {
    if constexpr (std::is_same_v<Pixel, Light>) {
        return light_underlay_(picture);
    } else {
        return picture;
    }
}

template <class Pixel> Plate<Pixel> Compositor::flattened(const Drawing& drawing, const Fraction& offset) {
    const auto behind = drawing.sky ? std::optional(back_layers_(*drawing.sky, scene_.time_at(offset),
                                                                 scene_.settings.clock_at(offset)))
                                    : std::nullopt;
    if constexpr (std::is_same_v<Pixel, Light>) {
        if (const auto* light = std::get_if<Plate<Light>>(&drawing.picture)) {
            return light_underlay_(*light, drawing.fade, drawing.background, behind);
        }
    }
    const auto faded =
        fade_(std::get<Plate<Premultiplied>>(drawing.picture), drawing.fade, drawing.background);
    return as<Pixel>(underlay_(faded, behind, !scene_.is_transparent()));
}

template <class Pixel> Plate<Pixel> Compositor::through_lens(const Fraction& offset, const Draw& draw) {
    const Input input = draw(scene_.time_at(offset));
    const Stopwatch stopwatch(Phase::compose);
    lens_animator_.apply(scene_.time_at(offset));
    const auto* drawing = std::get_if<Drawing>(&input);
    Plate<Pixel> picture =
        drawing != nullptr ? flattened<Pixel>(*drawing, offset) : as<Pixel>(std::get<Plate<Color>>(input));
    if (drawing != nullptr) {
        picture = std::get<DepthOfField<Pixel>>(depth_of_field_)(
            picture, drawing->nearness, lens_.aperture, lens_.focus_distance(drawing->subject_distance),
            drawing->plain_beyond);
    }
    return std::get<Bloom<Pixel>>(bloom_)(picture, lens_.bloom);
}

Plate<Color> Compositor::progressive_frame(const Fraction& offset, const Draw& draw) {
    const Fraction& fps = scene_.settings.fps;
    lens_animator_.apply(scene_.time_at(offset));
    const std::vector<Fraction> delays = Shutter::delays(lens_, fps);
    std::optional<Plate<Light>> light;
    for (const Fraction& delay : lens_.highlights ? delays : std::vector<Fraction>()) {
        light = light_shutter_(through_lens<Light>(offset + delay, draw), delays.size());
    }
    std::optional<Plate<Color>> exposed;
    for (const Fraction& delay : delays) {
        const auto plain = light ? Plate<Color>() : through_lens<Color>(offset + delay, draw);
        const Stopwatch stopwatch(Phase::compose);
        Plate<Color> picture = light ? film_(*light, lens_) : film_(plain, lens_);
        picture =
            front_layers_(picture, scene_.time_at(offset + delay), scene_.settings.clock_at(offset + delay));
        exposed = shutter_(picture, delays.size());
    }
    const Stopwatch stopwatch(Phase::compose);
    return stamp_ ? (*stamp_)(*exposed, (offset * fps).floor()) : *exposed;
}

Plate<Color> Compositor::frame(const Fraction& offset, const Draw& draw, Interlace interlace) {
    if (interlace == Interlace::progressive) {
        return weave_(progressive_frame(offset, draw));
    }
    const Fraction& fps = scene_.settings.fps;
    Plate<Color> woven;
    for (const int field : {0, 1}) {
        const bool is_marked = stamp_ && (offset * fps).floor() % 2 == field;
        woven = weave_(progressive_frame(offset + Fraction(field, 2) / fps, draw),
                       interlace == Interlace::top_first ? field : 1 - field,
                       is_marked ? stamp_->field_mark_area() : Rect(), field_mark_color);
    }
    return woven;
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
           Film::bytes_per_pixel +
           when(!settings.layers.empty(),
                LayerStack::bytes_per_pixel + settings.layers.size() * LayerStack::bytes_per_layer_pixel) +
           when(lens.shutter > 0, Shutter::bytes_per_pixel) +
           when(settings.stamp, StampPainter::bytes_per_pixel) +
           when(settings.video.interlace != Interlace::progressive, Weave::bytes_per_pixel);
}

} // namespace seedreel
