#include "render/stages/output_stages.hpp"

#include "core/system/stopwatch.hpp"
#include "post/stamp/code.hpp"

namespace seedreel {

OutputStages::OutputStages(const Scene& scene, Size size)
    : settings_(scene.settings), front_layers_(settings_, LayerStack::Side::front, size) {
    if (settings_.stamp) {
        stamp_.emplace(StampSource{settings_.frame_count(), settings_.fps, size, settings_.audio.empty()});
    }
}

void OutputStages::begin_frame(const FrameTime& time, bool has_missed_image) {
    time_ = time;
    has_missed_image_ = has_missed_image;
}

Plate<Color> OutputStages::draw_front_layers(Plate<Color> image, const Fraction& delay) {
    const Stopwatch stopwatch(Phase::compose);
    if (std::exchange(has_missed_image_, false)) {
        image.dirty = whole(image.size());
    }
    return front_layers_(image, settings_.time_after(time_, delay));
}

void OutputStages::add_to_shutter(const Plate<Color>& sample, std::size_t count) {
    const Stopwatch stopwatch(Phase::compose);
    exposed_ = shutter_(sample, count);
}

Plate<Color> OutputStages::stamp(const Plate<Color>& image, const Fraction& delay) {
    const Stopwatch stopwatch(Phase::compose);
    return stamp_ ? (*stamp_)(image, ((time_.output + delay) * settings_.fps).floor()) : image;
}

Plate<Color> OutputStages::weave(const Plate<Color>& image, int field, Interlace interlace) {
    const Stopwatch stopwatch(Phase::compose);
    if (interlace == Interlace::progressive) {
        return weave_(image);
    }
    // A stamp has a grey strip in alternate fields, from which `verify` can tell whether fields were mixed.
    const bool is_marked = stamp_ && (time_.output * settings_.fps).floor() % 2 == field;
    return weave_(image, interlace == Interlace::top_first ? field : 1 - field,
                  is_marked ? stamp_->field_mark_area() : Rect(), field_mark_color);
}

std::size_t OutputStages::bytes_per_pixel(const Scene& scene) {
    const Settings& settings = scene.settings;
    return bytes_if(!settings.layers.empty(),
                    LayerStack::bytes_per_pixel +
                        settings.layers.size() * LayerStack::bytes_per_layer_pixel) +
           bytes_if(settings.strongest_lens().shutter > 0, Shutter::bytes_per_pixel) +
           bytes_if(settings.stamp, StampPainter::bytes_per_pixel) +
           bytes_if(settings.video.interlace != Interlace::progressive, Weave::bytes_per_pixel);
}

} // namespace seedreel
