#pragma once

#include "core/image/plate.hpp"
#include "core/image/sprite.hpp"
#include "post/layers/layer.hpp"
#include "post/layers/shapes.hpp"

namespace seedreel {

/// A layer's pixels at one moment, before its opacity is applied.
struct PaintedLayer {
    /// The layer's pixels, including its shadow.
    Sprite sprite;
    /// The shape of a panel that blurs what lies behind it, like frosted glass. The sprite is empty for all
    /// other layers.
    Sprite glass;
    /// The standard deviation of the blur behind a panel, in pixels.
    double blur = 0;

    /// Returns the rectangle of pixels that `lay_on` may read or write.
    [[nodiscard]] Rect area() const;
    /// Composites the layer over the dirty region of an image. A blurring panel reads neighbouring pixels, so
    /// the dirty region must then hold either all of `area()` or none of it.
    void lay_on(MutableImageView image, double opacity, const DirtyRegion& dirty) const;
};

/// Paints one layer for frames of one size. Each call takes the layer again, since animation may have changed
/// its keys.
class LayerPainter {
public:
    /// `frame` is the size to paint for, which differs from `scene_size` for a thumbnail. The layer's assets
    /// must be loaded.
    LayerPainter(const Layer& layer, Size frame, Size scene_size);

    /// Paints the layer in a pose, with its shadow. If `steady_height` is given, a text is wrapped as if that
    /// were its `height` and is then scaled, so that its line breaks do not jump while its size reacts to
    /// audio.
    [[nodiscard]] PaintedLayer paint(const Layer& resting, const LayerContent& content,
                                     std::optional<double> steady_height, const LayerPose& pose);

    /// Returns the upright rectangle around the layer at rest, with its backing or its stroke, in pixels.
    [[nodiscard]] Bounds bounds(const Layer& layer, const LayerContent& content,
                                std::optional<double> steady_height);

    /// Paints the part of the layer that lies in `clip`, with its stroke and backing but without its shadow.
    [[nodiscard]] Sprite paint_body(const Layer& layer, const LayerContent& content,
                                    std::optional<double> steady_height, Rect clip);

private:
    struct FittedText {
        TextLayout layout;
        /// The factor on the layout's size, besides the layer's `scale`.
        double magnification = 1;
    };

    [[nodiscard]] Bounds placed(const Layer& layer, Vec2 size) const;
    /// Converts a length from a fraction of the frame's short side to pixels, and applies the layer's
    /// `scale`.
    [[nodiscard]] double in_pixels(const Layer& layer, double share) const;
    [[nodiscard]] RoundedBox box_at(const Layer& layer, Bounds bounds) const;
    [[nodiscard]] Stroke stroke_of(const Layer& layer) const;
    /// Returns two rectangles in pixels: the bounds of the layer's whole image, and the part that is left
    /// after cropping.
    [[nodiscard]] std::pair<Bounds, Bounds> image_bounds(const Layer& layer) const;
    Sprite paint_image(const Layer& layer, Bounds whole, const RoundedBox& box, Rect clip);
    /// Returns a layer's text, wrapped and fitted. It is empty for any other layer.
    FittedText fit_text(const Layer& layer, const LayerContent& content, std::optional<double> steady_height);
    /// Returns a layer's bounds before its rotation, and without its backing or stroke.
    [[nodiscard]] Bounds plain_bounds(const Layer& layer, const FittedText& text) const;
    [[nodiscard]] Sprite paint_text(const Layer& layer, FittedText fitted, Rect clip) const;
    Sprite paint_fitted(const Layer& layer, const LayerContent& content, FittedText text, Rect clip);

    Size frame_;
    /// The frame's size divided by the scene's size, which is 1 unless the frame is a thumbnail.
    double pixel_;
    /// The decoded pixels of an image layer. The image is empty for an SVG file and for other kinds of layer.
    Image image_;
    bool is_opaque_;
    /// A cache of the layer's image after resampling and before rotation, which is reused while only the
    /// rotation changes. `upright_for_` holds the bounds, area and oversampling that it was made for.
    Sprite upright_;
    std::tuple<Bounds, Rect, int> upright_for_;
    /// The text that was painted last. `shaped_` caches its glyphs.
    std::string words_;
    std::optional<TextBlock> shaped_;
};

} // namespace seedreel
