#pragma once

#include "core/image/plate.hpp"
#include "post/layers/painter.hpp"
#include "scene/settings.hpp"

#include <list>

namespace seedreel {

/// The stage that composites either the back layers or the front layers onto a picture, in order of z. A
/// layer is repainted only when its keys or its content have changed. The stage widens the dirty region only
/// under a glass panel, where any change makes the whole panel dirty.
class LayerStack {
public:
    enum class Side : std::uint8_t { behind, front };

    /// The bytes per pixel of the stage's result.
    static constexpr int bytes_per_pixel = sizeof(Color);
    /// The extra bytes per pixel for each layer, which may need two frame-sized buffers while it is painted.
    static constexpr int bytes_per_layer_pixel = 2 * sizeof(Color);

    /// Collects the scene's layers that are ever on `side`, and those that they are placed against. They are
    /// painted for a frame of size `frame`.
    LayerStack(const Settings& settings, Side side, Size frame);

    Plate<Color> operator()(const Plate<Color>& picture, const FrameTime& time);

private:
    struct Entry {
        Entry(std::string layer_name, Layer initial, const Settings& settings, Size frame);

        /// Updates the layer to `time`, and repaints it if necessary. `clock` is the same time, with its
        /// audio position wrapped if the sound loops. If the layer's look has changed, its old and new areas
        /// are added to `changed`. Its neighbours in `stack` must be up to date.
        void seek(const FrameTime& time, const FrameTime& clock, const LayerStack& stack,
                  std::vector<Rect>& changed);

        std::string name;
        Layer layer;
        /// The keyframes of the layer's height, or null if it has none. A text's line breaks are computed for
        /// this height, or else for `first_height`, so that reactions to audio do not move them.
        std::shared_ptr<const Track> height_track;
        std::optional<double> first_height;
        Animator animator;
        ChangeWatch paint_watch;
        LayerPainter painter;
        LayerContent content;
        LayerPose pose;
        /// Where the layer's neighbours put its anchor, in shares of the frame.
        Vec2 position;
        /// The layer's bounds, if another layer is placed against it.
        std::optional<Bounds> bounds;
        PaintedLayer painted;
        /// Whether the layer has changed since it was last painted.
        bool is_stale = true;
        /// The opacity at which the layer was last shown. It is 0 while the layer is hidden, or while its z
        /// puts it on the other side of the scene.
        double shown_opacity = 0;
    };

    /// The side of the scene whose layers this stack draws. It is empty for a sequence, where all layers lie
    /// in front of the shots whatever their z.
    std::optional<Side> side_;
    Size frame_;
    std::optional<Fraction> sound_period_;
    /// The layers, in the order of the scene file. This is a list because each entry's animator refers to its
    /// layer, so entries must not move in memory.
    std::list<Entry> entries_;
    /// The layers in the order of placing: each comes after those that it is placed against.
    std::vector<Entry*> in_layout_order_;
    StageOutput<Color> output_;
};

} // namespace seedreel
