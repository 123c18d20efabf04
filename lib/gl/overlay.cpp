#include "gl/overlay.hpp"

#include "gl/raster/resolve.hpp"

namespace seedreel::gl {

void OverlayPass::tessellate(const DrawList& list, const std::function<void()>& use) {
    for (const Rect region : divided(Rect::of(list.size), {max_region_side, max_region_side})) {
        for (ShapeCursor shapes(list.overlay); shapes.has_more();) {
            polygons_.start(region, list, false);
            polygons_.tessellate(shapes);
            use();
        }
    }
}

std::vector<Rect> OverlayPass::areas(const DrawList& list) {
    std::vector<Rect> all;
    tessellate(list,
               [&] { std::ranges::copy(polygons_.covered_blocks(list.size), std::back_inserter(all)); });
    return all;
}

void OverlayPass::draw(const DrawList& list, MutableImageView image) {
    tessellate(list, [&] {
        if (!canvas_) {
            canvas_.emplace(Canvas::Format{small_tile});
        }
        const std::vector<Rect> covered = polygons_.covered_blocks(list.size);
        for (const Rect tile : divided(polygons_.region(), small_tile)) {
            std::vector<Rect> parts;
            for (const Rect area : covered) {
                if (const Rect part = area.within(tile); !part.empty()) {
                    upload(image, part, *canvas_, tile);
                    parts.push_back(part);
                }
            }
            rasterizer_.draw(polygons_, *canvas_, tile);
            for (const Rect part : parts) {
                resolve(*canvas_, tile, part, image);
            }
        }
    });
}

} // namespace seedreel::gl
