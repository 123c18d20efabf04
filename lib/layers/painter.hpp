#pragma once

#include "image/change_map.hpp"
#include "image/sprite.hpp"
#include "layers/layer.hpp"
#include "layers/timing.hpp"

namespace seedreel {

/// A layer as it looks at one moment, before its opacity.
struct PaintedLayer {
    /// With its shadow.
    Sprite sprite;
    /// For a panel that blurs what lies behind it: its shape, and the blur's standard deviation in pixels.
    Sprite glass;
    double blur = 0;

    /// The pixels that `lay_on` may read or write.
    [[nodiscard]] Rect area() const;
    /// Lays it on the damaged parts of an image. Glass blurs what lies around each pixel, so the damage must
    /// hold either all of its area or none.
    void lay_on(MutableImageView image, double opacity, const Damage& damage) const;
};

/// Paints one layer for frames of one size, whatever values its keys have come to.
class LayerPainter {
public:
    /// `scene_size` differs from `frame` for a thumbnail. The layer's assets must be loaded.
    LayerPainter(const Layer& layer, Size frame, Size scene_size);

    /// A text is wrapped as if it had `steady_height`, so that its lines do not jump as it pulses to a sound.
    [[nodiscard]] PaintedLayer paint(const Layer& layer, const LayerContent& content,
                                     std::optional<double> steady_height);

    /// The part in `clip` of the layer alone, without its shadow.
    [[nodiscard]] Sprite paint_body(const Layer& layer, const LayerContent& content,
                                    std::optional<double> steady_height, Rect clip);

private:
    [[nodiscard]] Bounds placed(const Layer& layer, Vec2 size) const;
    [[nodiscard]] Sprite paint_image(const Layer& layer, Rect clip) const;

    Size frame_;
    double pixel_;
    Image image_;
    /// The last words that were painted.
    std::string words_;
    std::optional<TextBlock> shaped_;
};

} // namespace seedreel
