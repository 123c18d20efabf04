#include "layers/layer.hpp"

#include "image/oklab.hpp"

namespace seedreel {

Vec2 Layer::pivot() const {
    const std::size_t row = anchor / 3;
    return Vec2{static_cast<double>(anchor % 3), static_cast<double>(row)} * 0.5;
}

Vec2 Layer::anchor_point(Size frame) const {
    return Vec2{position.x * frame.width, position.y * frame.height} + offset * frame.short_side();
}

Vec2 Layer::room_in(Size frame) const {
    const Vec2 shares = box.value_or(spectrum ? Vec2{0.8, shape == BarShape::ring ? 0.8 : 0.25} : Vec2{1, 1});
    const double unit = frame.short_side();
    // A height alone has never changed a crop.
    const bool takes_height = height && (!image || width);
    return {width ? *width * unit : shares.x * frame.width,
            takes_height ? *height * unit : shares.y * frame.height};
}

Vec2 Layer::size_in(Size frame, double pixel) const {
    const Vec2 room = room_in(frame);
    if (!image_file) {
        return room;
    }
    const Vec2 own = image_file->size;
    if (fit == Fit::cover) {
        return own * std::max(room.x / own.x, room.y / own.y);
    }
    std::vector<double> limits;
    if (box) {
        limits = {box->x * frame.width / own.x, box->y * frame.height / own.y};
    }
    for (const auto& [side, own_side] : {std::pair{width, own.x}, {height, own.y}}) {
        if (side) {
            limits.push_back(*side * frame.short_side() / own_side);
        }
    }
    return own * (limits.empty() ? pixel : std::ranges::min(limits));
}

Color Layer::plain_color() const {
    return color.to.empty() ? color.from.front()
                            : mix_in_oklab(color.from.front(), color.to.front(), color.t);
}

TextStyle Layer::text_style(Size frame) const {
    const Vec2 room = box.value_or(usual_text_box);
    return {.size = height.value_or(usual_text_height) * frame.short_side(),
            .box = {room.x * frame.width, room.y * frame.height},
            .wraps = wrap,
            .align = align == Align::automatic ? pivot().x : (static_cast<int>(align) - 1) / 2.0,
            .line_height = line_height,
            .tracking = tracking};
}

} // namespace seedreel
