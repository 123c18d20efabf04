#include "layers/inks.hpp"

#include "formats/picture.hpp"
#include "layers/shapes.hpp"

namespace seedreel {

Sprite Stroke::under(Sprite shape, std::span<const Curve> edges, Rect clip) const {
    return width > 0 ? stacked(tinted(stroke_path(edges, width, clip), color), std::move(shape)) : shape;
}

Sprite paint_inks(std::span<const Ink> inks, Color plain, const Turn& turn, const Stroke& stroke, Rect clip) {
    // Letters that touch must be filled as one path, or a seam would show between them.
    std::vector<Curve> letters;
    std::vector<Curve> edges;
    std::vector<Sprite> colored;
    for (const Ink& ink : inks) {
        std::vector<Curve> curves = ink.curves;
        for (Curve& curve : curves) {
            std::ranges::transform(curve, curve.begin(), [&turn](Vec2 point) { return turn.apply(point); });
        }
        if (!ink.png.empty() && !turn.pixels_of(ink.png_bounds, clip).empty()) {
            const Image image = decode_image(ink.png).image;
            colored.push_back(turned_picture(ink.png_bounds, turn, clip, false,
                                             std::bind_front(resampled, ImageView(image))));
            curves = stroke.width > 0 ? edges_of(colored.back()) : curves;
        } else if (ink.color || ink.is_layer) {
            colored.push_back(tinted(fill_path(curves, clip), ink.color.value_or(plain)));
        } else {
            letters.insert(letters.end(), curves.begin(), curves.end());
        }
        edges.insert(edges.end(), curves.begin(), curves.end());
    }
    Rect area;
    for (const Sprite& part : colored) {
        area = area.joined(part.area());
    }
    Sprite parts(area);
    for (const Sprite& part : colored) {
        lay_over(part, parts);
    }
    return stroke.under(stacked(std::move(parts), tinted(fill_path(letters, clip), plain)), edges, clip);
}

} // namespace seedreel
