#pragma once

#include "compose/layer_stack.hpp"
#include "compose/weave.hpp"
#include "lens/shutter.hpp"
#include "scene/scene.hpp"
#include "stamp/painter.hpp"

namespace seedreel {

/// The stages after the lens. Each output has its own, because outputs that share a rendered image may differ
/// in their front layers, their stamp and their time. `SceneRenderer::render_frame` calls the stages in
/// order.
class OutputStages {
public:
    OutputStages(const Scene& scene, Size size);

    /// Begins the frame at `time`. An output that did not take the previous rendered image must say so with
    /// `has_missed_image`, since an image's dirty region covers only what changed since that one.
    void begin_frame(const FrameTime& time, bool has_missed_image = false);

    /// Draws the front layers as they are `delay` seconds into the frame.
    Plate<Color> draw_front_layers(Plate<Color> image, const Fraction& delay);
    /// Adds one of `count` shutter samples. After the last one, `exposed` gives their mean.
    void add_to_shutter(const Plate<Color>& sample, std::size_t count);
    [[nodiscard]] const Plate<Color>& exposed() const { return *exposed_; }
    /// Draws the stamp, if the scene has one, on the field that is `delay` seconds into the frame.
    Plate<Color> stamp(const Plate<Color>& image, const Fraction& delay);
    /// Weaves field 0 or 1 into an interlaced frame. A progressive frame passes through.
    Plate<Color> weave(const Plate<Color>& image, int field, Interlace interlace);

    /// The memory that these stages may hold for each pixel of a scene's frame.
    static std::size_t bytes_per_pixel(const Scene& scene);

private:
    Settings settings_;
    FrameTime time_;
    bool has_missed_image_ = false;
    LayerStack front_layers_;
    Shutter shutter_;
    std::optional<Plate<Color>> exposed_;
    std::optional<StampPainter> stamp_;
    Weave weave_;
};

} // namespace seedreel
