#pragma once

#include "core/image/plate.hpp"
#include "post/layers/painter.hpp"
#include "scene/settings.hpp"

#include <list>

namespace seedreel {

/// The stage that lays one side's layers on a picture, from back to front. A layer is painted again only when
/// its keys have changed. A change reaches only its own pixels, except under a panel of glass, where it
/// reaches the whole panel.
class LayerStack {
public:
    enum class Side : std::uint8_t { behind, front };

    /// Its output; and each layer may fill the frame twice while it is painted.
    static constexpr int bytes_per_pixel = sizeof(Color);
    static constexpr int bytes_per_layer_pixel = 2 * sizeof(Color);

    /// `frame` is the size that they are painted for.
    LayerStack(const Settings& settings, Side side, Size frame);

    Plate<Color> operator()(const Plate<Color>& picture, const FrameTime& time);

private:
    struct Entry {
        Entry(const std::string& name, Layer own, const Settings& settings, Size frame);

        /// Moves to a time. `clock` is the same time, wrapped into a sound that loops. If the layer then
        /// looks any different, this adds its old area and its new area to `changed`.
        void seek(const FrameTime& time, const FrameTime& clock, std::optional<Side> side,
                  std::vector<Rect>& changed);

        Layer layer;
        /// A text is wrapped for its height without reactions: that of its keyframes, or else its own.
        std::shared_ptr<const Track> height_track;
        std::optional<double> first_height;
        Animator animator;
        ChangeWatch paint_watch;
        LayerPainter painter;
        LayerContent content;
        PaintedLayer painted;
        /// 0 while it is hidden, or on the other side.
        double shown_opacity = 0;
    };

    /// Nothing for an edit, where all layers lie in front of the shots.
    std::optional<Side> side_;
    std::optional<Fraction> sound_period_;
    /// In the order of the file. Each animator refers to its layer, so they must not move.
    std::list<Entry> entries_;
    StageOutput<Color> output_;
};

} // namespace seedreel
