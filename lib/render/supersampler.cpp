#include "render/supersampler.hpp"

#include "core/image/linear_sum.hpp"
#include "core/system/stopwatch.hpp"
#include "draw/geometry/tile_offset.hpp"

namespace seedreel {
namespace {

/// Returns the size of the tiles into which a frame is divided, in the frame's pixels.
Size tile_size_for(Size size, int factor) {
    constexpr int most_fine_side = 4096;
    constexpr int most_fine_short_side = 2304;
    if (factor == 1 || (std::max(size.width, size.height) * factor <= most_fine_side &&
                        size.short_side() * factor <= most_fine_short_side)) {
        return size;
    }
    const auto part_of = [factor](int side) {
        const int parts = (side * factor + most_fine_short_side - 1) / most_fine_short_side;
        return (side + parts - 1) / parts;
    };
    return {part_of(size.width), part_of(size.height)};
}

DrawStyle supersampled_style(DrawStyle style, int factor) {
    style.size = supersampled_tile_size(style.size, factor);
    return style;
}

/// The fine pixels that make up one pixel of the frame.
template <class Pixel> struct Subpixels {
    const Pixel* first;
    std::ptrdiff_t stride;
    int side;

    template <class Visit> void for_each(const Visit& visit) const {
        for (int y = 0; y < side; ++y) {
            std::for_each_n(first + y * stride, side, visit);
        }
    }
};

Premultiplied mean_of(Subpixels<Premultiplied> square) {
    std::uint32_t differences = 0;
    square.for_each([&](Premultiplied pixel) {
        differences |= std::bit_cast<std::uint32_t>(pixel) ^ std::bit_cast<std::uint32_t>(*square.first);
    });
    if (differences == 0) {
        return *square.first;
    }
    LinearSum sum;
    square.for_each([&sum](Premultiplied pixel) {
        const int alpha = pixel.a;
        const auto straight_level = [alpha](int level) {
            return static_cast<std::uint8_t>(
                alpha == 255 || alpha == 0 ? level : std::min((level * 255 + alpha / 2) / alpha, 255));
        };
        sum.add({straight_level(pixel.r), straight_level(pixel.g), straight_level(pixel.b), pixel.a});
    });
    const Color mean = sum.mean(static_cast<std::uint32_t>(square.side * square.side), LinearSum::levels());
    const auto weighted = [&mean](int level) {
        return static_cast<std::uint8_t>((level * mean.a + 127) / 255);
    };
    return {weighted(mean.r), weighted(mean.g), weighted(mean.b), mean.a};
}

LinearRgba mean_of(Subpixels<LinearRgba> square) {
    LinearRgba sum;
    square.for_each([&sum](LinearRgba pixel) { sum = {sum.color + pixel.color, sum.alpha + pixel.alpha}; });
    const float share = 1 / static_cast<float>(square.side * square.side);
    return {sum.color * share, sum.alpha * share};
}

/// Returns the nearest depth. A solid's edge is then blurred with that solid, and not with what lies behind
/// it.
InverseDepth nearest_of(Subpixels<InverseDepth> square) {
    InverseDepth nearest;
    square.for_each([&nearest](InverseDepth depth) { nearest.value = greatest(nearest.value, depth.value); });
    return nearest;
}

} // namespace

Size supersampled_tile_size(Size size, int factor) {
    const Size tile = tile_size_for(size, factor);
    return {tile.width * factor, tile.height * factor};
}

template <class Pixel>
Supersampler<Pixel>::Supersampler(gl::Device& device, const DrawStyle& style, int factor)
    : factor_(factor), tiles_(divided(Rect::of(style.size), tile_size_for(style.size, factor))),
      renderer_(device, supersampled_style(style, factor)), image_(factor > 1 ? style.size : Size()),
      inverse_depth_(style.keeps_depth ? image_.size() : Size()) {}

template <class Pixel>
Plate<Pixel> Supersampler<Pixel>::draw(Geometry geometry, Color background, bool has_new_look) {
    if (factor_ == 1) {
        return renderer_.draw(std::move(geometry), background, has_new_look);
    }
    ChangeMap changes(image_.size());
    for (const Rect tile : tiles_) {
        average(renderer_.draw(moved_to_tile(geometry, tile.left * factor_, tile.top * factor_), background,
                               has_new_look || tiles_.size() > 1),
                tile, changes);
    }
    return {image_, changes.since(0)};
}

template <class Pixel> Space Supersampler<Pixel>::frame_space() const {
    Space space = *list().space;
    Camera& camera = space.camera;
    camera.centre = (camera.centre + camera.tile_origin) * (1.0 / factor_);
    camera.tile_origin = {};
    camera.focal_length /= factor_;
    return space;
}

template <class Pixel>
void Supersampler<Pixel>::average(const Plate<Pixel>& fine, Rect tile, ChangeMap& changes) {
    const Stopwatch stopwatch(Phase::compose);
    const auto square_in = [&]<class Type>(ImageSpan<const Type> image, int x, int y) {
        return Subpixels<Type>{image.at((x - tile.left) * factor_, (y - tile.top) * factor_),
                               image.size().width, factor_};
    };
    for (const Rect dirty : tiles_.size() > 1 ? whole(fine.size()) : fine.dirty) {
        const Rect area = cells_covering(dirty, {factor_, factor_}).moved(tile.left, tile.top).within(tile);
        compute<Pixel>(area, image_, [&](int x, int y) { return mean_of(square_in(fine.image, x, y)); });
        if (list().style.keeps_depth) {
            compute<InverseDepth>(area, inverse_depth_, [&](int x, int y) {
                return nearest_of(square_in(renderer_.inverse_depth(), x, y));
            });
        }
        changes.mark(area, 1);
    }
}

template class Supersampler<Premultiplied>;
template class Supersampler<LinearRgba>;

} // namespace seedreel
