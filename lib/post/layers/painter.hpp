#pragma once

#include "core/image/plate.hpp"
#include "core/image/sprite.hpp"
#include "post/layers/layer.hpp"
#include "post/layers/shapes.hpp"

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
    void lay_on(MutableImageView image, double opacity, const DirtyRegion& dirty) const;
};

/// Paints one layer for frames of one size, whatever values its keys have come to.
class LayerPainter {
public:
    /// `scene_size` differs from `frame` for a thumbnail. The layer's assets must be loaded.
    LayerPainter(const Layer& layer, Size frame, Size scene_size);

    /// A text is wrapped as if it had `steady_height`, so that its lines do not jump as it pulses to a sound.
    [[nodiscard]] PaintedLayer paint(const Layer& layer, const LayerContent& content,
                                     std::optional<double> steady_height);

    /// The part in `clip` of the layer with its stroke and backing, but without its shadow.
    [[nodiscard]] Sprite paint_body(const Layer& layer, const LayerContent& content,
                                    std::optional<double> steady_height, Rect clip);

private:
    [[nodiscard]] Bounds placed(const Layer& layer, Vec2 size) const;
    /// For a length that is a share of the short side, and grows with `scale`.
    [[nodiscard]] double in_pixels(const Layer& layer, double share) const;
    [[nodiscard]] RoundedBox box_at(const Layer& layer, Bounds bounds) const;
    [[nodiscard]] Stroke stroke_of(const Layer& layer) const;
    /// Where all of an image would lie, and the part of that which shows.
    [[nodiscard]] std::pair<Bounds, Bounds> image_bounds(const Layer& layer) const;
    Sprite paint_image(const Layer& layer, Bounds whole, const RoundedBox& box, Rect clip);
    Sprite paint_text(const Layer& layer, const std::string& words, std::optional<double> steady_height,
                      Rect clip);

    Size frame_;
    double pixel_;
    /// Empty for an SVG file.
    Image image_;
    bool is_opaque_;
    /// The image as it was last made upright, with its bounds and area. It serves again while it only turns.
    Sprite upright_;
    std::tuple<Bounds, Rect, int> upright_for_;
    /// The last words that were painted.
    std::string words_;
    std::optional<TextBlock> shaped_;
};

} // namespace seedreel
