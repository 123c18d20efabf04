#include "render/passes.hpp"
#include "base/float_math.hpp"

namespace seedreel {
namespace {

/// From what surface.glsl stores in its normal style.
Vec3 stored_normal(Color pixel, const Camera& camera, Vec2 place) {
    const auto bits = std::bit_cast<std::array<std::uint16_t, 2>>(pixel);
    const Vec2 flat{(bits[0] - 32768) / 16384.0, (bits[1] - 32768) / 16384.0};
    const ViewBasis basis(camera, camera.eye + camera.ray_through(place));
    return basis.right * flat.x + basis.up * flat.y +
           basis.to_eye * std::sqrt(std::max(1 - dot(flat, flat), 0.0));
}

} // namespace

void add_backdrop_nearness(const DrawList& list, Raster<float>& nearness) {
    for (int y = 0; y < list.size.height; ++y) {
        for (int x = 0; x < list.size.width; ++x) {
            if (float& own = *nearness.at(x, y); own == 0) {
                own =
                    static_cast<float>(list.studio->backdrop->nearness_at(*list.camera, {x + 0.5, y + 0.5}));
            }
        }
    }
}

void nearness_from_ids(ImageView ids, std::span<const float> nearness_by_id, Raster<float>& nearness) {
    const auto width = static_cast<std::size_t>(ids.size().width);
    // The three rows around this one, each with a pixel more at either end.
    std::array<std::vector<float>, 3> rows;
    rows.fill(std::vector<float>(width + 2));
    const auto look_up = [&](int y) {
        std::ranges::rotate(rows, rows.begin() + 1);
        const Color* pixels = ids.at(0, std::min(y, ids.size().height - 1));
        std::transform(pixels, pixels + width, rows[2].begin() + 1,
                       [&](Color pixel) { return nearness_by_id[unpack_id(pixel)]; });
    };
    look_up(0);
    for (int y = 0; y < ids.size().height; ++y) {
        look_up(y + 1);
        float* result = nearness.at(0, y);
        for (std::size_t x = 0; x < width; ++x) {
            result[x] = greatest(greatest({rows[1][x], rows[1][x + 1], rows[1][x + 2]}),
                                 greatest(rows[0][x + 1], rows[2][x + 1]));
        }
    }
}

void finish_solid_pass(const DrawList& list, const Raster<float>& nearness, MutableImageView image) {
    const ShadowCatcher* backdrop = list.studio && list.studio->backdrop ? &*list.studio->backdrop : nullptr;
    for (int y = 0; y < list.size.height; ++y) {
        for (int x = 0; x < list.size.width; ++x) {
            const Vec2 place{x + 0.5, y + 0.5};
            const float solid = *nearness.at(x, y);
            const double own =
                solid == 0 && backdrop != nullptr ? backdrop->nearness_at(*list.camera, place) : solid;
            Color& pixel = *image.at(x, y);
            if (own == 0) {
                pixel = transparent;
            } else if (list.pass == Pass::depth) {
                pixel = pack_depth(static_cast<float>(1 / own));
            } else {
                pixel = pack_normal(solid > 0 ? stored_normal(pixel, *list.camera, place) : backdrop->normal);
            }
        }
    }
}

} // namespace seedreel
