#include "render/supersampler.hpp"

#include "core/system/stopwatch.hpp"
#include "draw/geometry/window.hpp"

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

DrawStyle fine_style(DrawStyle style, int factor) {
    style.size = fine_tile_size(style.size, factor);
    return style;
}

/// The light of white in the two tables below, which convert between sRGB levels and linear light.
constexpr int full_light = 1 << 14;

const auto& light_by_level() {
    static const auto table = [] {
        std::array<int, 256> made{};
        for (std::size_t level = 0; level < made.size(); ++level) {
            made[level] = round_to_int(full_light * light_of(static_cast<std::uint8_t>(level)));
        }
        return made;
    }();
    return table;
}

const auto& level_by_light() {
    static const auto table = [] {
        std::array<std::uint8_t, full_light + 1> made{};
        for (std::size_t light = 0; light < made.size(); ++light) {
            made[light] = level_of(static_cast<double>(light) / full_light);
        }
        return made;
    }();
    return table;
}

/// The fine pixels that make up one pixel of the frame.
template <class Pixel> struct FineSquare {
    const Pixel* first;
    std::ptrdiff_t stride;
    int side;

    template <class Visit> void for_each(const Visit& visit) const {
        for (int y = 0; y < side; ++y) {
            std::for_each_n(first + y * stride, side, visit);
        }
    }
};

Premultiplied mean_of(FineSquare<Premultiplied> square) {
    std::uint32_t differences = 0;
    square.for_each([&](Premultiplied pixel) {
        differences |= std::bit_cast<std::uint32_t>(pixel) ^ std::bit_cast<std::uint32_t>(*square.first);
    });
    if (differences == 0) {
        return *square.first;
    }
    const auto& lights = light_by_level();
    std::array<int, 3> sums{};
    int weight = 0;
    square.for_each([&](Premultiplied pixel) {
        const int alpha = pixel.a;
        const auto weighted = [&](int level) {
            const int straight_level =
                alpha == 255 || alpha == 0 ? level : std::min((level * 255 + alpha / 2) / alpha, 255);
            return lights[static_cast<std::size_t>(straight_level)] * alpha;
        };
        sums = {sums[0] + weighted(pixel.r), sums[1] + weighted(pixel.g), sums[2] + weighted(pixel.b)};
        weight += alpha;
    });
    const int count = square.side * square.side;
    const int alpha = (weight + count / 2) / count;
    const auto level = [&, &levels = level_by_light()](int sum) {
        const int light = (sum + weight / 2) / std::max(weight, 1);
        return static_cast<std::uint8_t>((levels[static_cast<std::size_t>(light)] * alpha + 127) / 255);
    };
    return {level(sums[0]), level(sums[1]), level(sums[2]), static_cast<std::uint8_t>(alpha)};
}

LinearRgba mean_of(FineSquare<LinearRgba> square) {
    LinearRgba sum;
    square.for_each([&sum](LinearRgba pixel) { sum = {sum.color + pixel.color, sum.alpha + pixel.alpha}; });
    const float share = 1 / static_cast<float>(square.side * square.side);
    return {sum.color * share, sum.alpha * share};
}

/// Returns the nearest depth. A solid's edge is then blurred with that solid, and not with what lies behind
/// it.
InverseDepth nearest_of(FineSquare<InverseDepth> square) {
    InverseDepth nearest;
    square.for_each([&nearest](InverseDepth depth) { nearest.value = greatest(nearest.value, depth.value); });
    return nearest;
}

} // namespace

Size fine_tile_size(Size size, int factor) {
    const Size tile = tile_size_for(size, factor);
    return {tile.width * factor, tile.height * factor};
}

template <class Pixel>
Supersampler<Pixel>::Supersampler(gl::Device& device, const DrawStyle& style, int factor)
    : factor_(factor), tiles_(divided(Rect::of(style.size), tile_size_for(style.size, factor))),
      renderer_(device, fine_style(style, factor)), image_(factor > 1 ? style.size : Size()),
      inverse_depth_(style.keeps_depth ? image_.size() : Size()) {}

template <class Pixel>
Plate<Pixel> Supersampler<Pixel>::draw(Geometry geometry, Color background, bool has_new_look) {
    if (factor_ == 1) {
        return renderer_.draw(std::move(geometry), background, has_new_look);
    }
    ChangeMap changes(image_.size());
    for (const Rect tile : tiles_) {
        average(renderer_.draw(seen_from(geometry, tile.left * factor_, tile.top * factor_), background,
                               has_new_look || tiles_.size() > 1),
                tile, changes);
    }
    return {image_, changes.since(0)};
}

template <class Pixel>
void Supersampler<Pixel>::average(const Plate<Pixel>& fine, Rect tile, ChangeMap& changes) {
    const Stopwatch stopwatch(Phase::compose);
    const auto square_in = [&]<class Type>(ImageSpan<const Type> image, int x, int y) {
        return FineSquare<Type>{image.at((x - tile.left) * factor_, (y - tile.top) * factor_),
                                image.size().width, factor_};
    };
    for (const Rect dirty : tiles_.size() > 1 ? whole(fine.size()) : fine.dirty) {
        const Rect area = Rect{dirty.left / factor_, dirty.top / factor_,
                               (dirty.right + factor_ - 1) / factor_, (dirty.bottom + factor_ - 1) / factor_}
                              .moved(tile.left, tile.top)
                              .within(tile);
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
