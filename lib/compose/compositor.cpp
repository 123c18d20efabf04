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

Plate<Color> Compositor::progressive_frame(const Fraction& offset, const Draw& draw) {
    const Fraction& fps = scene_.settings.fps;
    lens_animator_.apply(scene_.time_at(offset));
    const std::vector<Fraction> delays = Shutter::delays(lens_, fps);
    std::optional<Plate<Color>> exposed;
    for (const Fraction& delay : delays) {
        const Fraction time = scene_.time_at(offset + delay);
        const LayerClock clock = scene_.settings.clock_at(offset + delay);
        const Input input = draw(time);
        const Stopwatch stopwatch(Phase::compose);
        lens_animator_.apply(time);

        Plate<Color> picture;
        if (const auto* drawing = std::get_if<Drawing>(&input)) {
            const Plate<Premultiplied> faded = fade_(drawing->picture, drawing->fade, drawing->background);
            const auto behind =
                drawing->sky ? std::optional(back_layers_(*drawing->sky, time, clock)) : std::nullopt;
            picture = underlay_(faded, behind, !scene_.is_transparent());
            picture = depth_of_field_(picture, drawing->nearness, lens_.aperture,
                                      lens_.focus_distance(drawing->subject_distance));
        } else {
            picture = std::get<Plate<Color>>(input);
        }
        picture = bloom_(picture, lens_.bloom);
        picture = film_(picture, lens_.vignette, lens_.dither);
        picture = front_layers_(picture, time, clock);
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
           when(lens.aperture > 0, DepthOfField::bytes_per_pixel) +
           when(lens.bloom > 0, Bloom::bytes_per_pixel) +
           when(lens.vignette > 0 || lens.dither > 0, Film::bytes_per_pixel) +
           when(!settings.layers.empty(),
                LayerStack::bytes_per_pixel + settings.layers.size() * LayerStack::bytes_per_layer_pixel) +
           when(lens.shutter > 0, Shutter::bytes_per_pixel) +
           when(settings.stamp, StampPainter::bytes_per_pixel) +
           when(settings.video.interlace != Interlace::progressive, Weave::bytes_per_pixel);
}

} // namespace seedreel
