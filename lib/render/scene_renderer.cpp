// This file makes a frame. `render_frame` shows the order of the stages, and `render_blurred` shows the
// part of that order which all outputs share.
//
// A stage is a class whose `operator()` takes plates and returns a plate. It never writes to its input, so
// one plate can go to several stages.

#include "render/scene_renderer.hpp"

#include "core/system/stopwatch.hpp"
#include "post/lens/bloom.hpp"
#include "post/lens/depth_of_field.hpp"
#include "post/lens/film.hpp"

namespace seedreel {

/// The stages that all outputs share.
struct SceneRenderer::Stages {
    Stages(const Scene& scene, Size size) : background(scene, size) {}

    BackgroundStages background;
    /// Each blur exists for both pixel types. A scene uses the LinearRgba stages if its lens keeps
    /// highlights, and the Color stages otherwise.
    std::tuple<DepthOfField<Color>, DepthOfField<LinearRgba>> depth_of_field;
    std::tuple<Bloom<Color>, Bloom<LinearRgba>> bloom;
    LinearShutter linear_shutter;
    Film film;
};

RenderedFrames<Plate<Color>> SceneRenderer::render_frame(std::int64_t seed, const FrameTime& time,
                                                         Interlace interlace,
                                                         std::span<OutputStages* const> outputs,
                                                         int threads) {
    seed_ = seed;
    threads_ = threads;
    state_.reset();
    std::vector<Plate<Color>> frames(outputs.size());

    for (int field = 0; field < (interlace == Interlace::progressive ? 1 : 2); ++field) {
        const Fraction field_delay = Fraction(field, 2) / settings_.fps;
        const std::vector<Fraction> delays = shutter_delays(time, field_delay);

        // Highlights streak only if motion blur precedes the tone curve, so one image serves all samples.
        Plate<Color> image = lens_.highlights ? apply_film(render_highlights(time, delays)) : Plate<Color>();
        for (const Fraction& delay : delays) {
            if (!lens_.highlights) {
                image = apply_film(render_blurred<Color>(settings_.time_after(time, delay)));
            }
            for (OutputStages* output : outputs) {
                output->add_to_shutter(output->draw_front_layers(image, delay), delays.size());
            }
            image.dirty.clear(); // An image that serves the next sample too has not changed for it.
        }

        for (std::size_t i = 0; i < outputs.size(); ++i) {
            const Plate<Color> stamped = outputs[i]->stamp(outputs[i]->exposed(), field_delay);
            frames[i] = outputs[i]->weave(stamped, field, interlace);
        }
    }
    return {std::move(frames), *state_};
}

/// Draws one moment, puts it over its background and back layers, and applies the lens's blurs.
template <class Pixel> Plate<Pixel> SceneRenderer::render_blurred(const FrameTime& time) {
    const Drawing drawing = source_->draw(seed_, time, threads_);
    state_ = state_ ? *state_ : source_->state();

    const Stopwatch stopwatch(Phase::compose);
    lens_animator_.apply(time);
    Plate<Pixel> image = stages_->background.composite<Pixel>(drawing, time);
    image = std::get<DepthOfField<Pixel>>(stages_->depth_of_field)(
        image, drawing.inverse_depth, lens_.aperture, lens_.focus_distance(drawing.subject_distance),
        drawing.plain_beyond);
    return std::get<Bloom<Pixel>>(stages_->bloom)(image, lens_.bloom);
}

/// Renders every shutter sample in linear light, and returns their mean.
Plate<LinearRgba> SceneRenderer::render_highlights(const FrameTime& time, std::span<const Fraction> delays) {
    std::optional<Plate<LinearRgba>> mean;
    for (const Fraction& delay : delays) {
        mean = stages_->linear_shutter(render_blurred<LinearRgba>(settings_.time_after(time, delay)),
                                       delays.size());
    }
    return *mean;
}

/// Applies the film stage: the tone curve, the grade, the vignette and the grain.
template <class Pixel> Plate<Color> SceneRenderer::apply_film(const Plate<Pixel>& image) {
    const Stopwatch stopwatch(Phase::compose);
    return stages_->film(image, lens_);
}

/// Returns the times at which one field's shutter samples are taken, in seconds after the frame's time.
std::vector<Fraction> SceneRenderer::shutter_delays(const FrameTime& time, const Fraction& field_delay) {
    lens_animator_.apply(settings_.time_after(time, field_delay));
    std::vector<Fraction> delays = Shutter::delays(lens_, settings_.fps);
    for (Fraction& delay : delays) {
        delay = delay + field_delay;
    }
    return delays;
}

SceneRenderer::SceneRenderer(const Scene& scene, Size size, std::unique_ptr<ImageSource> source)
    : settings_(scene.settings), source_(std::move(source)), lens_(settings_.lens),
      lens_animator_(settings_.animation, lens_.keys(), "lens."),
      stages_(std::make_unique<Stages>(scene, size)) {}

SceneRenderer::~SceneRenderer() = default;

std::size_t SceneRenderer::bytes_per_pixel(const Scene& scene) {
    const Lens lens = scene.settings.strongest_lens();
    return BackgroundStages::bytes_per_pixel(scene) +
           bytes_if(lens.aperture > 0, lens.highlights ? DepthOfField<LinearRgba>::bytes_per_pixel
                                                       : DepthOfField<Color>::bytes_per_pixel) +
           bytes_if(lens.bloom > 0,
                    lens.highlights ? Bloom<LinearRgba>::bytes_per_pixel : Bloom<Color>::bytes_per_pixel) +
           bytes_if(lens.highlights && lens.shutter > 0, LinearShutter::bytes_per_pixel) +
           Film::bytes_per_pixel;
}

} // namespace seedreel
