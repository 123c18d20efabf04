#include "compose/finisher.hpp"

#include "stamp/layout.hpp"
#include "system/stopwatch.hpp"

namespace seedreel {

Finisher::Finisher(const Scene& scene, Size size)
    : scene_(scene), front_layers_(scene.settings, LayerStack::Side::front, size) {
    if (const Settings& own = scene.settings; own.stamp) {
        stamp_.emplace(StampSource{own.frame_count(), own.fps, size, own.audio.empty()});
    }
}

Plate<Color> Finisher::operator()(const Exposure& exposure, const FrameTime& time, Interlace interlace) {
    const Stopwatch stopwatch(Phase::compose);
    const Fraction& fps = scene_.settings.fps;
    const Fraction field_delay = Fraction(exposure.field, 2) / fps;
    const std::int64_t frame_number = (time.output * fps).floor();

    const Plate<Color> layered =
        front_layers_(exposure.picture, scene_.settings.time_after(time, field_delay + exposure.delay));
    const auto blurred = shutter_(layered, exposure.count);
    if (!blurred) {
        return {};
    }
    const Plate<Color> stamped =
        stamp_ ? (*stamp_)(*blurred, ((time.output + field_delay) * fps).floor()) : *blurred;
    if (interlace == Interlace::progressive) {
        return weave_(stamped);
    }
    const bool is_marked = stamp_ && frame_number % 2 == exposure.field;
    return weave_(stamped, interlace == Interlace::top_first ? exposure.field : 1 - exposure.field,
                  is_marked ? stamp_->field_mark_area() : Rect(), field_mark_color);
}

std::size_t Finisher::bytes_per_pixel(const Scene& scene) {
    const Settings& settings = scene.settings;
    const auto when = [](bool is_used, std::size_t bytes) { return is_used ? bytes : 0; };
    return when(!settings.layers.empty(),
                LayerStack::bytes_per_pixel + settings.layers.size() * LayerStack::bytes_per_layer_pixel) +
           when(settings.strongest_lens().shutter > 0, Shutter::bytes_per_pixel) +
           when(settings.stamp, StampPainter::bytes_per_pixel) +
           when(settings.video.interlace != Interlace::progressive, Weave::bytes_per_pixel);
}

} // namespace seedreel
