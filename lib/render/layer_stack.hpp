#pragma once

#include "layers/painter.hpp"
#include "scene/settings.hpp"

#include <list>

namespace seedreel {

/// A scene's layers at one moment. Each is painted again only when its keys have changed.
class LayerStack {
public:
    enum class Side : std::uint8_t { behind, front };

    /// `frame` is the size that they are painted for.
    LayerStack(const Settings& settings, Size frame);

    /// Returns whether what lies behind the scene has changed.
    bool seek(const Fraction& time);

    /// The pixels that laying the front layers may read or write.
    [[nodiscard]] std::vector<Rect> front_areas() const;
    /// From back to front. The image has straight alpha.
    void lay_on(MutableImageView image, Side side) const;

private:
    struct Entry {
        Entry(const std::string& name, Layer own, const Settings& settings, Size frame);

        [[nodiscard]] Side side() const { return layer.z < 0 ? Side::behind : Side::front; }

        std::string prefix;
        Layer layer;
        /// The height without reactions, if it has keyframes, and else the layer's first.
        std::shared_ptr<const Track> height_track;
        std::optional<double> first_height;
        Animator animator;
        LayerPainter painter;
        PaintedLayer painted;
        /// The values that `painted` shows, and those of the last `seek`.
        std::optional<std::vector<Track::Blend>> painted_blends;
        std::optional<std::vector<Track::Blend>> blends;
    };

    Animation animation_;
    /// In the order of the file. Each animator refers to its layer, so they must not move.
    std::list<Entry> entries_;
    /// Those that show, from back to front.
    std::vector<const Entry*> shown_;
};

} // namespace seedreel
