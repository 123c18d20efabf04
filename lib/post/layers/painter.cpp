#include "post/layers/painter.hpp"

#include "core/image/blur.hpp"
#include "io/image/svg.hpp"
#include "post/layers/shapes.hpp"
#include "post/layers/text_fit.hpp"

#include <utility>

namespace seedreel {
namespace {

/// Paints the drop shadow of `body`, clipped to `frame`. `offset` and the blur's standard deviation `sigma`
/// are in pixels.
Sprite shadow_of(const Sprite& body, const Layer& layer, Vec2 offset, double sigma, Rect frame) {
    const Rect body_area = body.area();
    const BlurredImage blurred(body_area.grown(blur_reach(sigma)), sigma, [&](int x, int y) {
        const bool is_inside =
            x >= body_area.left && x < body_area.right && y >= body_area.top && y < body_area.bottom;
        return Rgba{0, 0, 0, is_inside ? static_cast<float>(body.at(x, y)->a) : 0};
    });
    Sprite shadow(
        body_area
            .joined(body_area.moved(round_to_int(offset.x), round_to_int(offset.y)).grown(blur_reach(sigma)))
            .within(frame));
    for (int y = shadow.area().top; y < shadow.area().bottom; ++y) {
        for (int x = shadow.area().left; x < shadow.area().right; ++x) {
            Color& pixel = *shadow.at(x, y) = layer.shadow.color;
            pixel.a =
                nearest_level(blurred.at({x - offset.x, y - offset.y})[3] *
                              static_cast<float>(layer.shadow.opacity * (layer.shadow.color.a / 255.0)));
        }
    }
    return shadow;
}

} // namespace

Rect PaintedLayer::area() const {
    return glass.area().empty() ? sprite.area() : sprite.area().joined(glass.area().grown(blur_reach(blur)));
}

void PaintedLayer::lay_on(MutableImageView image, double opacity, const DirtyRegion& dirty) const {
    const Rect frame = Rect::of(image.size());
    if (const Rect shape = glass.area().within(frame); touches(dirty, shape)) {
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
    for (const Rect part : dirty) {
        lay_over(sprite, opacity, image, part);
    }
}

LayerPainter::LayerPainter(const Layer& layer, Size frame, Size scene_size)
    : frame_(frame), pixel_(static_cast<double>(frame.short_side()) / scene_size.short_side()),
      image_(layer.image.loaded && !layer.image.loaded->is_svg
                 ? layer.image.loaded->decode(layer.image.profile)
                 : Image()),
      is_opaque_(image_.size().area() > 0 &&
                 std::ranges::all_of(image_.pixels(), [](Color pixel) { return pixel.a == 255; })) {}

Bounds LayerPainter::placed(const Layer& layer, Vec2 size) const {
    // Snapping to 1/4096 of a pixel removes rounding errors, so that 0.95 of 1920 is a whole number.
    const auto snapped = [](double pixels) {
        return static_cast<double>(floor_to_long(pixels * 4096 + 0.5)) / 4096;
    };
    const Vec2 point = layer.anchor_point(frame_);
    return {{snapped(point.x - layer.pivot().x * size.x), snapped(point.y - layer.pivot().y * size.y)}, size};
}

double LayerPainter::in_pixels(const Layer& layer, double share) const {
    return share * layer.scale * frame_.short_side();
}

RoundedBox LayerPainter::box_at(const Layer& layer, Bounds bounds) const {
    return {bounds,
            in_pixels(layer, layer.corner),
            {layer.anchor_point(frame_), direction(layer.rotation / 360)}};
}

Stroke LayerPainter::stroke_of(const Layer& layer) const {
    return {std::min(in_pixels(layer, layer.stroke), Layer::widest_stroke * frame_.short_side()),
            layer.stroke_color};
}

std::pair<Bounds, Bounds> LayerPainter::image_bounds(const Layer& layer) const {
    Bounds whole = placed(layer, layer.size_in(frame_, pixel_) * layer.scale);
    if (layer.image.fit == Fit::cover) {
        const Bounds shown = placed(layer, layer.room_in(frame_) * layer.scale);
        if (layer.image.focus) {
            const Vec2 excess = whole.size - shown.size;
            whole.corner =
                shown.corner - Vec2{excess.x * layer.image.focus->x, excess.y * layer.image.focus->y};
        }
        return {whole, shown};
    }
    if (!layer.height && !layer.width && !layer.box) {
        // Centring a side of odd length would put the image on half pixels and blur it, so the image is moved
        // by half a pixel.
        const auto excess = [](double pivot, double side) { return pivot == 0.5 ? wrap(side, 2) * 0.5 : 0; };
        const Vec2 file_size = layer.image.loaded->size;
        whole.corner =
            whole.corner +
            Vec2{excess(layer.pivot().x, file_size.x), excess(layer.pivot().y, file_size.y)} * pixel_;
    }
    return {whole, whole};
}

Sprite LayerPainter::paint_image(const Layer& layer, Bounds whole, const RoundedBox& box, Rect clip) {
    const auto make_upright = [&](Bounds bounds, Rect part, int oversampling) {
        const std::tuple wanted{bounds, bounds.pixels_in(part), oversampling};
        if (std::exchange(upright_for_, wanted) != wanted) {
            upright_ = layer.image.loaded->is_svg ? render_svg(layer.image.loaded->svg, bounds, part)
                                                  : resampled(image_, bounds, part, oversampling);
        }
        return upright_;
    };
    Sprite sprite =
        turned_picture(whole, box.turn(), box.pixels_in(clip), layer.image.loaded->is_svg, make_upright);
    if (layer.image.fit == Fit::cover || layer.corner > 0) {
        crop(sprite, box);
    }
    return sprite;
}

LayerPainter::FittedText LayerPainter::fit_text(const Layer& layer, const LayerContent& content,
                                                std::optional<double> steady_height) {
    FittedText text;
    TextStyle style = layer.text_style(frame_);
    if (const double steady = steady_height.value_or(0) * frame_.short_side(); steady > 0) {
        text.magnification = std::exchange(style.size, steady) / steady;
    }
    if (!layer.has_letters() || std::min({style.size, style.box.x, style.box.y}) <= 0) {
        return {};
    }
    if (std::exchange(words_, content.words) != content.words || !shaped_) {
        shaped_.emplace(words_, layer.letters.loaded_fonts,
                        layer.letters.countdown ? Digits::even : Digits::natural);
    }
    text.layout = lay_out_in_frame(*shaped_, style, layer, frame_);
    for (Ink& ink : text.layout.inks) {
        ink.is_highlighted = ink.character < content.sung.size() && content.sung[ink.character];
    }
    return text;
}

Bounds LayerPainter::plain_bounds(const Layer& layer, const FittedText& text) const {
    if (layer.has_letters()) {
        return placed(
            layer, text.layout.inks.empty() ? Vec2() : text.layout.size * (layer.scale * text.magnification));
    }
    return layer.image.loaded ? image_bounds(layer).second
                              : placed(layer, layer.size_in(frame_, pixel_) * layer.scale);
}

Bounds LayerPainter::bounds(const Layer& layer, const LayerContent& content,
                            std::optional<double> steady_height) {
    const Bounds upright = plain_bounds(layer, fit_text(layer, content, steady_height))
                               .grown(layer.margin() * frame_.short_side());
    return box_at(layer, upright).turn().bounds_of(upright);
}

Sprite LayerPainter::paint_text(const Layer& layer, FittedText fitted, Rect clip) const {
    TextLayout& text = fitted.layout;
    if (text.inks.empty()) {
        return {};
    }
    const Bounds bounds = plain_bounds(layer, fitted);
    text.place(bounds.corner, layer.scale * fitted.magnification);
    const RoundedBox box = box_at(layer, bounds.grown(in_pixels(layer, layer.letters.padding)));

    // The range of `reveal` is divided equally among the letters or words, and each fades in during its part.
    const auto unit = layer.letters.reveal_by == RevealUnit::word ? &Ink::word : &Ink::letter;
    const double shown = layer.reveal * static_cast<double>(std::ranges::max(text.inks, {}, unit).*unit + 1);
    const auto whole = static_cast<std::size_t>(shown);
    const auto paint_those = [&](const auto& is_wanted) {
        std::vector<Ink> inks;
        std::ranges::copy_if(text.inks, std::back_inserter(inks), is_wanted, unit);
        return paint_inks(inks, {layer.plain_color(), layer.captions.highlight.value_or(transparent)},
                          box.turn(), stroke_of(layer), clip);
    };
    Sprite sprite;
    if (std::optional<Color> backing = layer.letters.backing) {
        backing->a =
            nearest_level(static_cast<float>(backing->a * layer.letters.backing_opacity * saturate(shown)));
        sprite = filled(box, *backing, clip);
    }
    sprite = stacked(std::move(sprite), paint_those([whole](std::size_t index) { return index == whole; }),
                     wrap(shown, 1));
    return stacked(std::move(sprite), paint_those([whole](std::size_t index) { return index < whole; }));
}

Sprite LayerPainter::paint_body(const Layer& layer, const LayerContent& content,
                                std::optional<double> steady_height, Rect clip) {
    return paint_fitted(layer, content, fit_text(layer, content, steady_height), clip);
}

Sprite LayerPainter::paint_fitted(const Layer& layer, const LayerContent& content, FittedText text,
                                  Rect clip) {
    if (layer.reveal <= 0) {
        return {};
    }
    // The clip is widened, because a shape just outside it can have a stroke that reaches inside.
    const Stroke stroke = stroke_of(layer);
    clip = clip.grown(stroke.width > 0 ? ceil_to_int(stroke.width) + 2 : 0);
    if (layer.has_letters()) {
        return paint_text(layer, std::move(text), clip);
    }
    const Bounds shown = plain_bounds(layer, text);
    const RoundedBox box = box_at(layer, shown);
    Sprite sprite;
    if (layer.spectrum.bars) {
        sprite = paint_inks(bars_of(layer, content.heights, shown, in_pixels(layer, layer.corner)), {},
                            box.turn(), stroke, clip);
    } else {
        sprite = layer.image.loaded ? paint_image(layer, image_bounds(layer).first, box, clip)
                                    : paint_panel(layer, box, clip);
    }
    if (stroke.width > 0 && layer.is_translucent_panel()) {
        sprite = stroke.around(std::move(sprite), box, clip);
    } else if (stroke.width > 0 && (layer.is_panel() || is_opaque_) && !sprite.area().empty()) {
        sprite = stacked(filled(box.grown(stroke.width), stroke.color, clip), std::move(sprite));
    } else if (stroke.width > 0 && layer.image.loaded) {
        sprite = stroke.under(sprite, edges_of(sprite), clip);
    }
    if (layer.reveal < 1) {
        wipe(sprite, shown.grown(stroke.width), box.turn(), layer.reveal);
    }
    return sprite;
}

PaintedLayer LayerPainter::paint(const Layer& resting, const LayerContent& content,
                                 std::optional<double> steady_height, const LayerPose& pose) {
    const Rect frame = Rect::of(frame_);
    const double unit = frame_.short_side();
    // A text is wrapped where it rests, so that an entrance cannot change its lines.
    const FittedText text = fit_text(resting, content, steady_height);
    const Bounds at_rest = plain_bounds(resting, text);
    const Vec2 to_middle = box_at(resting, at_rest).turn().apply(at_rest.corner + at_rest.size * 0.5) -
                           resting.anchor_point(frame_);
    Layer layer = resting;
    layer.offset = layer.offset + pose.shift + to_middle * ((1 - pose.scale) / unit);
    layer.scale *= pose.scale;
    layer.reveal *= pose.reveal;

    const Vec2 offset = layer.shadow.offset * (unit * layer.scale);
    const double sigma = std::min(layer.shadow.blur * layer.scale, 0.1) * unit;
    // A margin is painted too, because a shape just outside the frame can cast its shadow inside.
    const int margin =
        layer.shadow.opacity > 0 ? blur_reach(sigma) + ceil_to_int(std::min(length(offset), 0.3 * unit)) : 0;
    const auto paint_wiped = [&](const Layer& shown) {
        Sprite sprite = paint_fitted(shown, content, text, frame.grown(margin));
        // A text's letters and their stroke reach a little past its bounds.
        const double overhang = stroke_of(shown).width +
                                (shown.has_letters() ? 0.2 * shown.text_style(frame_).size * shown.scale : 0);
        const RoundedBox box =
            box_at(shown, plain_bounds(shown, text).grown(std::max(shown.margin() * unit, overhang)));
        if (pose.wiped_to < 1) {
            wipe(sprite, box.upright(), box.turn(), pose.wiped_to);
        } else if (pose.wiped_from > 0) {
            wipe(sprite, box.upright(), box.turn(), pose.wiped_from, WipeSide::right);
        }
        return sprite;
    };
    PaintedLayer painted{paint_wiped(layer), {}, layer.panel.blur * unit};
    if (layer.is_panel() && layer.panel.blur > 0) {
        // The blur covers the whole panel, however translucent its colours are.
        Layer solid = layer;
        solid.panel.colors = {{rgb(0)}};
        painted.glass = layer.is_translucent_panel() ? paint_wiped(solid) : painted.sprite;
    }
    if (layer.shadow.opacity > 0 && !painted.sprite.area().empty()) {
        Sprite both = shadow_of(painted.sprite, layer, offset, sigma, frame);
        lay_over(painted.sprite, both);
        painted.sprite = std::move(both);
    }
    return painted;
}

} // namespace seedreel
