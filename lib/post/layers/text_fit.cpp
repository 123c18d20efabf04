#include "post/layers/text_fit.hpp"

#include "core/image/turn.hpp"
#include "post/layers/layer.hpp"

namespace seedreel {
namespace {

/// Returns sample points on the outlines of a text's glyphs: the start and middle of each curve, and the
/// corners of each bitmap glyph.
std::vector<Vec2> outline_points(const TextLayout& text) {
    std::vector<Vec2> points;
    for (const Ink& ink : text.inks) {
        for (const Curve& curve : ink.curves) {
            points.push_back(curve[0]);
            points.push_back((curve[0] + curve[3] + (curve[1] + curve[2]) * 3) * 0.125);
        }
        if (const auto [corner, size] = ink.png_bounds; !ink.png.empty()) {
            points.insert(points.end(),
                          {corner, corner + Vec2{size.x, 0}, corner + Vec2{0, size.y}, corner + size});
        }
    }
    return points;
}

bool leaves_frame(const TextLayout& text, const Layer& layer, Size frame) {
    const Turn turn{layer.anchor_point(frame), direction(layer.rotation / 360)};
    const Vec2 anchor_in_text{layer.pivot().x * text.size.x, layer.pivot().y * text.size.y};
    return std::ranges::any_of(outline_points(text), [&](Vec2 point) {
        constexpr double rounding = 1e-6;
        const Vec2 shown = turn.apply(turn.pivot + (point - anchor_in_text) * layer.scale);
        return std::min({shown.x, shown.y, frame.width - shown.x, frame.height - shown.y}) < -rounding;
    });
}

/// Returns the distance in pixels from a point inside the frame to the frame's edge, along a unit vector.
double distance_to_edge(Vec2 point, Vec2 along, Size frame) {
    const auto on_axis = [](double at, double step, double side) {
        return step == 0 ? HUGE_VAL : ((step > 0 ? side : 0) - at) / step;
    };
    return std::min(on_axis(point.x, along.x, frame.width), on_axis(point.y, along.y, frame.height));
}

/// Returns the greatest width and height, in pixels before `scale`, that a text can have around its anchor
/// without leaving the frame.
Vec2 room_around_anchor(const Layer& layer, Size frame) {
    const Vec2 anchor = layer.anchor_point(frame);
    if (std::min({anchor.x, anchor.y, frame.width - anchor.x, frame.height - anchor.y}) < 0) {
        return {};
    }
    const auto room_along = [&](Vec2 axis, double share_before) {
        const double before = distance_to_edge(anchor, axis * -1, frame);
        const double after = distance_to_edge(anchor, axis, frame);
        return std::min(share_before > 0 ? before / share_before : HUGE_VAL,
                        share_before < 1 ? after / (1 - share_before) : HUGE_VAL) /
               layer.scale;
    };
    const Vec2 across = direction(layer.rotation / 360);
    return {room_along(across, layer.pivot().x), room_along(perpendicular(across), layer.pivot().y)};
}

/// Returns whether a layer has loaded fonts, and `style` gives its letters a size and some room.
bool can_lay_out_text(const Layer& layer, const TextStyle& style) {
    return !layer.letters.loaded_fonts.empty() && std::min({style.size, style.box.x, style.box.y}) > 0;
}

} // namespace

TextLayout lay_out_in_frame(const TextBlock& block, const TextStyle& style, const Layer& layer, Size frame) {
    TextLayout text = block.lay_out(style);
    if (layer.is_place_animated || layer.box.value_or(Layer::usual_text_box) != Layer::usual_text_box ||
        layer.scale <= 0 || !leaves_frame(text, layer, frame)) {
        return text;
    }
    const Vec2 room = room_around_anchor(layer, frame);
    if (std::min(room.x, room.y) <= 0) {
        return text;
    }
    // The text keeps the margin that the default box gives it in the middle of the frame.
    TextStyle fitted = style;
    fitted.box = {std::min(style.box.x, room.x * Layer::usual_text_box.x),
                  std::min(style.box.y, room.y * Layer::usual_text_box.y)};
    text = block.lay_out(fitted);
    // The corners of a rotated text may need a smaller box still. No box helps a glyph that overhangs an
    // anchor on the frame's edge, so the search gives up.
    TextLayout smaller = text;
    for (int attempts = 0; attempts < 12; ++attempts) {
        if (!leaves_frame(smaller, layer, frame)) {
            return smaller;
        }
        fitted.box = {smaller.size.x * 0.9, fitted.box.y * 0.9};
        smaller = block.lay_out(fitted);
    }
    return text;
}

bool is_squeezed_by_edge(const Layer& layer, Size frame) {
    const TextStyle style = layer.text_style(frame);
    if (!can_lay_out_text(layer, style) || layer.captions.cues || layer.neighbours.any() ||
        layer.scale <= 0) {
        return false;
    }
    // A text with this much room is not near an edge, and need not be laid out.
    if (const Vec2 room = room_around_anchor(layer, frame);
        std::min(room.x, room.y) > frame.short_side() / 4.0) {
        return false;
    }
    const TextBlock block(content_at(layer, {0}).words, layer.letters.loaded_fonts, Digits::natural);
    const auto area = [](const TextLayout& text) { return text.size.x * text.size.y; };
    return area(lay_out_in_frame(block, style, layer, frame)) < area(block.lay_out(style)) / 4;
}

bool text_changed_since_1_1(const Layer& layer, Size frame) {
    const TextStyle style = layer.text_style(frame);
    if (!can_lay_out_text(layer, style)) {
        return false;
    }
    const auto is_refitted = [&](const std::string& words) {
        const TextBlock block(words, layer.letters.loaded_fonts,
                              layer.letters.countdown ? Digits::even : Digits::natural);
        return lay_out_in_frame(block, style, layer, frame).size != block.lay_out(style).size;
    };
    // A countdown is at its longest when it starts.
    return layer.captions.cues ? std::ranges::any_of(layer.captions.cues->cues(), is_refitted, &Cue::text)
                               : is_refitted(content_at(layer, {0}).words);
}

} // namespace seedreel
