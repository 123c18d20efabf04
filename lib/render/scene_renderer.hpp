#pragma once

#include "render/image_source.hpp"
#include "render/stages/output_stages.hpp"

namespace seedreel {

/// The frames that were made from one rendered image, one for each output. They are valid until the next
/// frame is rendered. Each frame's dirty region covers what changed since the last frame of the same output.
template <class Frame> struct RenderedFrames {
    std::vector<Frame> frames;
    /// The hash of the simulation state at the frame's first shutter sample.
    std::uint64_t state = 0;
};

/// Renders the colour frames of one scene at one size. It keeps each stage's last result, so a frame that is
/// near the last one costs only what changed.
class SceneRenderer {
public:
    /// The scene must outlive the renderer.
    SceneRenderer(const Scene& scene, Size size, std::unique_ptr<ImageSource> source);
    SceneRenderer(const SceneRenderer&) = delete;
    SceneRenderer& operator=(const SceneRenderer&) = delete;
    ~SceneRenderer();

    /// Renders the frame at `time` once, and finishes it for each output. Call `begin_frame` on each output
    /// first.
    RenderedFrames<Plate<Color>> render_frame(std::int64_t seed, const FrameTime& time, Interlace interlace,
                                              std::span<OutputStages* const> outputs, int threads);

    /// Returns how many bytes per pixel the stages up to the end of the lens may hold for a scene.
    static std::size_t bytes_per_pixel(const Scene& scene);

private:
    struct Stages;

    template <class Pixel> Plate<Pixel> render_blurred(const FrameTime& time);
    Plate<LinearRgba> render_highlights(const FrameTime& time, std::span<const Fraction> delays);
    template <class Pixel> Plate<Color> apply_film(const Plate<Pixel>& image);
    std::vector<Fraction> shutter_delays(const FrameTime& time, const Fraction& field_delay);

    const Settings& settings_;
    std::unique_ptr<ImageSource> source_;
    /// The lens with its keyframes and reactions applied for the moment that is being rendered.
    Lens lens_;
    Animator lens_animator_;
    std::unique_ptr<Stages> stages_;
    /// The seed, the simulation's thread count and the state hash of the frame that is being rendered.
    std::int64_t seed_ = 0;
    int threads_ = 1;
    std::optional<std::uint64_t> state_;
};

} // namespace seedreel
