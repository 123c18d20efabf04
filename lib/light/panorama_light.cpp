#include "light/panorama_light.hpp"

namespace seedreel {
namespace {

/// Each ray's place in the panorama as x and y, and as z the level for its spread and `more_blur`.
SEEDREEL_VECTOR_CODE void find_places(const Room& __restrict room, const PointTriples& __restrict rays,
                                      const PointValues& __restrict spread, float more_blur,
                                      std::size_t count, PointTriples& __restrict places) {
    const auto& [x, y, z] = room.panorama_axes;
    for (std::size_t i = 0; i < count; ++i) {
        const auto [u, v] = unfolded({dot(rays[i], x), dot(rays[i], y), dot(rays[i], z)});
        places.set(i, {u, v, Panorama::level_for(blur_of(spread[i]) + more_blur)});
    }
}

} // namespace

void look_up_panorama(const Room& room, Materials present, LitPoints& points) {
    const Panorama& panorama = *room.panorama;
    PointTriples places;
    const auto look_up = [&](const PointTriples& rays, float more_blur, PointTriples& light, const auto& at) {
        find_places(room, rays, points.spread, more_blur, points.padded_count(), places);
        for (std::size_t i = 0; i < points.count; ++i) {
            light.set(i, color_of(at(i) * room.panorama_strength));
        }
    };
    const auto radiance = [&](std::size_t i) {
        return panorama.radiance(places.x[i], places.y[i], places.z[i]);
    };
    if (present.has(Material::plastic) || present.has(Material::clay)) {
        look_up(points.normal, 0, points.irradiance,
                [&](std::size_t i) { return panorama.irradiance(places.x[i], places.y[i]); });
    }
    look_up(points.reflection, 0, points.radiance, radiance);
    if (present.has(Material::metal)) {
        // A mirrored pipe is small, so it squeezes the room still further.
        look_up(points.second_ray, 0.16F, points.second_radiance,
                [&](std::size_t i) { return points.mirrored.share[i] > 0 ? radiance(i) : Rgba{}; });
    }
}

} // namespace seedreel
