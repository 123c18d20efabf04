#include "layers/painter.hpp"

#include "formats/picture.hpp"
#include "image/blur.hpp"
#include "layers/bars.hpp"
#include "layers/panel.hpp"
#include <utility>

namespace seedreel {
namespace {

/// `offset` and `sigma` are in pixels.
Sprite shadow_of(const Sprite& body, const Layer& layer, Vec2 offset, double sigma, Rect frame) {
    const Rect own = body.area();
    const BlurredImage blurred(own.grown(blur_reach(sigma)), sigma, [&](int x, int y) {
        const bool is_inside = x >= own.left && x < own.right && y >= own.top && y < own.bottom;
        return Rgba{0, 0, 0, is_inside ? static_cast<float>(body.at(x, y)->a) : 0};
    });
    Sprite shadow(
        own.joined(own.moved(round_to_int(offset.x), round_to_int(offset.y)).grown(blur_reach(sigma)))
            .within(frame));
    for (int y = shadow.area().top; y < shadow.area().bottom; ++y) {
        for (int x = shadow.area().left; x < shadow.area().right; ++x) {
            Color& pixel = *shadow.at(x, y) = layer.shadow_color;
            pixel.a =
                nearest_level(blurred.at({x - offset.x, y - offset.y})[3] * static_cast<float>(layer.shadow));
        }
    }
    return shadow;
}

} // namespace

Rect PaintedLayer::area() const {
    return glass.area().empty() ? sprite.area() : sprite.area().joined(glass.area().grown(blur_reach(blur)));
}

void PaintedLayer::lay_on(MutableImageView image, double opacity, const Damage& damage) const {
    const Rect frame = Rect::of(image.size());
    if (const Rect shape = glass.area().within(frame); touches(damage, shape)) {
        const BlurredImage behind(shape.grown(blur_reach(blur)).within(frame), blur,
                                  [&](int x, int y) { return premultiplied(*image.at(x, y)); });
        // The blur comes in quickly as the panel fades in, since frosted glass is mostly see-through.
        const auto strength = static_cast<float>(saturate(opacity * 10) / 255);
        for (int y = shape.top; y < shape.bottom; ++y) {
            for (int x = shape.left; x < shape.right; ++x) {
                const Rgba sharp = premultiplied(*image.at(x, y));
                const Rgba blurred = behind.at({static_cast<double>(x), static_cast<double>(y)});
                *image.at(x, y) =
                    straight(sharp + (blurred - sharp) * (strength * static_cast<float>(glass.at(x, y)->a)));
            }
        }
    }
    for (const Rect part : damage) {
        lay_over(sprite, opacity, image, part);
    }
}

LayerPainter::LayerPainter(const Layer& layer, Size frame, Size scene_size)
    : frame_(frame), pixel_(static_cast<double>(frame.short_side()) / scene_size.short_side()),
      image_(layer.image_file ? decode_picture(layer.image_file->bytes, "").image : Image()) {}

Bounds LayerPainter::placed(const Layer& layer, Vec2 size) const {
    // Snapping keeps 0.95 of 1920 a whole number.
    const auto snapped = [](double pixels) {
        return static_cast<double>(floor_to_long(pixels * 4096 + 0.5)) / 4096;
    };
    const Vec2 point = Vec2{layer.position.x * frame_.width, layer.position.y * frame_.height} +
                       layer.offset * frame_.short_side();
    return {{snapped(point.x - layer.pivot().x * size.x), snapped(point.y - layer.pivot().y * size.y)}, size};
}

Sprite LayerPainter::paint_image(const Layer& layer, Rect clip) const {
    const Vec2 size = layer.size_in(frame_, pixel_);
    Bounds bounds = placed(layer, size * layer.scale);
    if (!layer.height && !layer.box && layer.fit == Fit::contain) {
        // The middle of an odd side would put the image on half pixels, and blur it.
        const auto excess = [](double pivot, int side) { return pivot == 0.5 ? side % 2 * 0.5 : 0; };
        bounds.corner = bounds.corner + Vec2{excess(layer.pivot().x, image_.size().width),
                                             excess(layer.pivot().y, image_.size().height)} *
                                            pixel_;
    }
    if (layer.fit == Fit::contain) {
        return resampled(image_, bounds, clip);
    }
    const Vec2 box = layer.box.value_or(Vec2{1, 1});
    const Bounds crop = placed(layer, Vec2{box.x * frame_.width, box.y * frame_.height} * layer.scale);
    Sprite sprite = resampled(image_, bounds, crop.pixels_in(clip));
    for (int y = sprite.area().top; y < sprite.area().bottom; ++y) {
        for (int x = sprite.area().left; x < sprite.area().right; ++x) {
            std::uint8_t& alpha = sprite.at(x, y)->a;
            alpha = std::min(alpha, nearest_level(static_cast<float>(255 * crop.coverage(x, y))));
        }
    }
    return sprite;
}

Sprite LayerPainter::paint_body(const Layer& layer, const LayerContent& content,
                                std::optional<double> steady_height, Rect clip) {
    if (layer.spectrum) {
        return paint_bars(layer, content.heights, placed(layer, layer.size_in(frame_, pixel_) * layer.scale),
                          layer.corner * layer.scale * frame_.short_side(), clip);
    }
    if (layer.image_file) {
        return paint_image(layer, clip);
    }
    if (layer.is_panel()) {
        return paint_panel(layer, placed(layer, layer.size_in(frame_, pixel_) * layer.scale),
                           layer.corner * layer.scale * frame_.short_side(), clip);
    }
    TextStyle style = layer.text_style(frame_);
    double scale = layer.scale;
    if (const double steady = steady_height.value_or(0) * frame_.short_side(); steady > 0) {
        scale *= std::exchange(style.size, steady) / steady;
    }
    if (std::min({style.size, style.box.x, style.box.y}) <= 0) {
        return {};
    }
    if (std::exchange(words_, content.words) != content.words || !shaped_) {
        shaped_.emplace(words_, layer.loaded_fonts, layer.countdown ? Digits::even : Digits::natural);
    }
    TextLayout text = shaped_->lay_out(style);
    text.place(placed(layer, text.size * scale).corner, scale);
    return tinted(fill_path(text.curves, clip), layer.plain_color());
}

PaintedLayer LayerPainter::paint(const Layer& layer, const LayerContent& content,
                                 std::optional<double> steady_height) {
    const Rect frame = Rect::of(frame_);
    const double unit = frame_.short_side();
    const Vec2 offset = layer.shadow_offset * (unit * layer.scale);
    const double sigma = std::min(layer.shadow_blur * layer.scale, 0.1) * unit;
    // What lies just outside the frame still casts its shadow inside.
    const int margin =
        layer.shadow > 0 ? blur_reach(sigma) + ceil_to_int(std::min(length(offset), 0.3 * unit)) : 0;
    PaintedLayer painted{
        paint_body(layer, content, steady_height, frame.grown(margin)), {}, layer.blur * unit};
    if (layer.is_panel() && layer.blur > 0) {
        painted.glass = painted.sprite;
    }
    if (layer.shadow > 0 && !painted.sprite.area().empty()) {
        Sprite both = shadow_of(painted.sprite, layer, offset, sigma, frame);
        lay_over(painted.sprite, both);
        painted.sprite = std::move(both);
    }
    return painted;
}

} // namespace seedreel
