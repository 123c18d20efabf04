#pragma once

#include "core/image/plate.hpp"
#include "post/lens/shutter.hpp"
#include "post/stamp/painter.hpp"
#include "render/stages/layer_stack.hpp"
#include "scene/scene.hpp"

namespace seedreel {

/// The stage that makes an interlaced frame, from the even rows of one picture and the odd rows of another.
/// It redoes the whole frame.
class Weave {
public:
    static constexpr int bytes_per_pixel = sizeof(Color);

    /// Copies one field, which is every second row from `first_row` on, into the frame. The part of those
    /// rows inside `mark` is filled with `mark_color`. The frame is complete after one call for each field.
    Plate<Color> operator()(const Plate<Color>& picture, int first_row, Rect mark, Color mark_color) {
        return output_.repainted({}, picture.size(), whole(picture.size()),
                                 [&](Rect frame, MutableImageView result) {
                                     for (int y = first_row; y < frame.bottom; y += 2) {
                                         std::ranges::copy(picture.image.row(y, frame), result.at(0, y));
                                         if (mark.holds(mark.left, y)) {
                                             std::ranges::fill(result.row(y, mark), mark_color);
                                         }
                                     }
                                 });
    }

    /// Passes a progressive frame through unchanged.
    Plate<Color> operator()(const Plate<Color>& picture) { return output_.bypassed(picture); }

private:
    StageOutput<Color> output_;
};

/// The stages after the lens. Each output has a separate set, because outputs that share a rendered image may
/// differ in their front layers, their stamp and their time. `SceneRenderer::render_frame` calls the stages
/// in order.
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

    /// Returns how many bytes per pixel one output's stages may hold for a scene.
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
