#include "draw/light/occlusion.hpp"

#include <cstring>

namespace seedreel {
namespace {

/// Returns a weight that fades a capsule's effect with distance. It is 1 at the capsule's midpoint, and 0
/// from `occlusion_range` on.
SEEDREEL_INLINE float range_window(Float3 to_middle) {
    return squared(greatest(1 - dot(to_middle, to_middle) * (1 / squared(occlusion_range)), 0));
}

/// Returns the fraction of a soft disc of light that a strip hides. `apart` is the distance from the strip's
/// centre line to the disc's centre.
SEEDREEL_INLINE float strip_coverage(float apart, float strip_radius, float disc_radius) {
    const float scale = 0.5F / disc_radius;
    return smoothstep(0.5F + (strip_radius - apart) * scale) -
           smoothstep(0.5F - (strip_radius + apart) * scale);
}

SEEDREEL_VECTOR_CODE void deepen_shadow(const SurfacePoints& __restrict points, Capsule capsule,
                                        float softness, PointValues& __restrict shadow) {
    const Float3 axis = capsule.to - capsule.from;
    const float per_length = 1 / (axis.x * axis.x + axis.y * axis.y + 1e-9F);
    const float per_radius = 1 / capsule.radius;
    for (std::size_t i = 0, count = points.padded_count(); i < count; ++i) {
        // `gap` runs from the surface point to the point of the capsule's axis that is nearest as seen from
        // the light.
        const Float3 start = capsule.from - points.position[i];
        const Float3 gap = start + axis * saturate(-(start.x * axis.x + start.y * axis.y) * per_length);
        const float hidden = strip_coverage(std::sqrt(gap.x * gap.x + gap.y * gap.y), capsule.radius,
                                            penumbra(gap.z, softness));
        // A capsule below the surface casts no shadow on it. This keeps a pipe from shadowing itself.
        const float above = least(gap.z, dot(gap, points.normal[i]) + 0.85F * capsule.radius);
        shadow[i] = greatest(shadow[i], hidden * saturate(above * per_radius * 1.5F));
    }
}

/// Adds a capsule's form factor at each point to `sum`. A thin rod's form factor is like the field of a
/// charged line, so it has a closed form and adds up exactly along a pipe.
SEEDREEL_VECTOR_CODE void add_form_factor(const SurfacePoints& __restrict points, Capsule capsule,
                                          Blockage& __restrict sum) {
    const Float3 axis = capsule.to - capsule.from;
    const float length2 = dot(axis, axis);
    // A ball counts as a short rod.
    const float strength =
        (capsule.from == capsule.to ? 0.8F * capsule.radius : std::sqrt(length2)) * capsule.radius;
    const float core = squared(capsule.radius);
    for (std::size_t i = 0, count = points.padded_count(); i < count; ++i) {
        const Float3 a = capsule.from - points.position[i];
        const Float3 b = capsule.to - points.position[i];
        const float to_a = std::sqrt(dot(a, a) + 1e-6F);
        const float to_b = std::sqrt(dot(b, b) + 1e-6F);
        const float facing = greatest(dot(a * to_b + b * to_a, points.normal[i]), 0);
        const float share = strength * facing * range_window((a + b) * 0.5F) /
                            (to_a * to_b * greatest(squared(to_a + to_b) - length2, core));
        sum.share[i] += share;
        sum.color.set(i, sum.color[i] + capsule.color * share);
    }
}

/// Adds one capsule's blocking of each ray to `sum`, and its weight to `weights`. Near capsules weigh more,
/// because they hide those behind them. With `Mirrors`, the capsule adds its unlit colour, and adds its
/// normal at the hit to `normals`. Otherwise it adds a colour that is shaded as in the default studio.
template <bool Mirrors>
SEEDREEL_INLINE void add_hits_as(const SurfacePoints& __restrict points, const PointTriples& __restrict rays,
                                 const PointValues& __restrict spread, Capsule capsule,
                                 Blockage& __restrict sum, PointValues& __restrict weights,
                                 PointTriples& __restrict normals) {
    const Float3 axis = capsule.to - capsule.from;
    const float length2 = dot(axis, axis);
    for (std::size_t i = 0, count = points.padded_count(); i < count; ++i) {
        // First find where the ray comes closest to the capsule's axis.
        const Float3 start = capsule.from - points.position[i];
        const float slant = dot(axis, rays[i]);
        const float ahead = dot(start, rays[i]);
        const Float3 nearest =
            start + axis * saturate((ahead * slant - dot(start, axis)) / (length2 - slant * slant + 1e-5F));
        const float distance = dot(nearest, rays[i]);
        const Float3 miss = rays[i] * distance - nearest;
        const float edge = 0.01F + spread[i] * greatest(distance, 0);
        const float per_area = 1 / (capsule.radius * (capsule.radius + 4 * edge));
        const float inside = 1 - dot(miss, miss) * per_area;
        const float above = least(distance, dot(nearest, points.normal[i]) + 0.5F * capsule.radius);
        const float window = range_window(start + axis * 0.5F);
        const float hit = smoothstep(inside * 2.5F) * saturate(above * 8) * saturate(window * 6);
        // A reflected pipe must look round too, so it is bright towards the light and dark at its rim.
        const float roundness = greatest(inside, 0) * (0.55F + miss.z * capsule.radius * per_area * 0.9F);
        const float weight = hit * window * window;
        sum.share[i] = greatest(sum.share[i], hit);
        sum.color.set(i, sum.color[i] +
                             capsule.color *
                                 (Mirrors ? weight : weight * (0.08F + roundness * roundness * 2.2F)));
        weights[i] += weight;
        if constexpr (Mirrors) {
            const Float3 across = rays[i] - axis * (slant / (length2 + 1e-5F));
            const Float3 normal = miss * std::sqrt(per_area) -
                                  across * std::sqrt(greatest(inside, 0) / (dot(across, across) + 1e-3F));
            normals.set(i, normals[i] + normal * weight);
        }
    }
}

/// Returns whether `add_hits` might add anything for a capsule. This quick test rejects most capsules: some
/// ray must pass near the capsule's axis and its midpoint, and part of that axis must lie above the surface
/// that the ray leaves.
SEEDREEL_VECTOR_CODE bool any_ray_nears(const SurfacePoints& __restrict points,
                                        const PointTriples& __restrict rays,
                                        const PointValues& __restrict spread, Capsule capsule) {
    constexpr float slack = 1e-3F;
    const Float3 half = (capsule.to - capsule.from) * 0.5F;
    const float half_length = std::sqrt(dot(half, half));
    int near = 0;
    for (std::size_t i = 0, count = points.padded_count(); i < count; ++i) {
        const Float3 middle = capsule.from + half - points.position[i];
        const float ahead = dot(middle, rays[i]);
        const float farthest = ahead + std::abs(dot(half, rays[i]));
        const float width = capsule.radius * (capsule.radius + 4 * (0.01F + spread[i] * farthest)) + slack;
        const Float3 across = cross(rays[i], half);
        const float above =
            dot(middle, points.normal[i]) + std::abs(dot(half, points.normal[i])) + 0.5F * capsule.radius;
        const float from_axis = width * dot(across, across) - squared(dot(middle, across));
        // `from_middle` needs the square root of `width`. An upper bound that is made from the radius
        // replaces it, which can only make the test pass more often.
        const float from_middle = squared(half_length) + width +
                                  half_length * (width / capsule.radius + capsule.radius) -
                                  dot(middle, middle) + ahead * ahead;
        near += least(least(farthest, above), least(from_axis, from_middle)) > -slack ? 1 : 0;
    }
    return near > 0;
}

/// Adds one capsule's blocking of each ray to `sum` and `weights`. If `normals` is not null, the colours stay
/// unlit and the normals at the hits are summed there.
SEEDREEL_VECTOR_CODE void add_hits(const SurfacePoints& __restrict points,
                                   const PointTriples& __restrict rays, const PointValues& __restrict spread,
                                   Capsule capsule, Blockage& __restrict sum, PointValues& __restrict weights,
                                   PointTriples* __restrict normals) {
    PointTriples unused;
    normals != nullptr ? add_hits_as<true>(points, rays, spread, capsule, sum, weights, *normals)
                       : add_hits_as<false>(points, rays, spread, capsule, sum, weights, unused);
}

/// Replaces each sum of normals with the direction of the ray after it is reflected about that normal.
SEEDREEL_VECTOR_CODE void mirror_again(const PointTriples& __restrict rays, std::size_t count,
                                       PointTriples& __restrict normals) {
    for (std::size_t i = 0; i < count; ++i) {
        const Float3 normal = unit(normals[i]);
        normals.set(i, rays[i] - normal * (2 * dot(rays[i], normal)));
    }
}

/// A bounding cone around the rays of a batch of points. It quickly rejects the many capsules that all the
/// rays miss.
class RayCone {
public:
    RayCone(const SurfacePoints& points, const PointTriples& rays, const PointValues& spread)
        : bounds_(points.bounds()), axis_(unit(rays[0] + rays[points.count / 2] + rays[points.count - 1])) {
        for (std::size_t i = 0; i < points.count; ++i) {
            cosine_ = least(cosine_, dot(rays[i], axis_));
            spread_ = greatest(spread_, spread[i]);
        }
        sine_ = std::sqrt(greatest(1 - squared(cosine_), 0));
    }

    [[nodiscard]] bool may_hit(const Capsule& capsule) const {
        const Float3 half = (capsule.to - capsule.from) * 0.5F;
        const Float3 offset = capsule.from + half - bounds_.centre;
        const float along = dot(offset, axis_);
        const float beside = std::sqrt(greatest(dot(offset, offset) - along * along, 0));
        const float reach = std::sqrt(dot(half, half)) + bounds_.radius;
        const float edge = 0.01F + spread_ * (std::sqrt(dot(offset, offset)) + reach);
        return beside * cosine_ - along * sine_ <
               reach + std::sqrt(capsule.radius * (capsule.radius + 4 * edge));
    }

private:
    PointBounds bounds_;
    Float3 axis_;
    /// The cosine and sine of the cone's half angle.
    float cosine_ = 1;
    float sine_ = 0;
    float spread_ = 0;
};

/// Returns the least and the greatest of the first `count` values.
SEEDREEL_VECTOR_CODE std::pair<float, float> extent(const PointValues& values, std::size_t count) {
    // The values are read in whole SIMD vectors, and the last vector may overlap the one before. This is
    // written out because the compiler would not reorder a plain loop to vectorise it.
    using Floats = float __attribute__((vector_size(32)));
    constexpr std::size_t width = sizeof(Floats) / sizeof(float);
    if (count < width) {
        const auto [low, high] = std::ranges::minmax(std::span(values).first(count));
        return {low, high};
    }
    Floats low;
    std::memcpy(&low, &values[count - width], sizeof low);
    Floats high = low;
    for (std::size_t start = 0; start + width < count; start += width) {
        Floats next;
        std::memcpy(&next, &values[start], sizeof next);
        low = next < low ? next : low;
        high = next > high ? next : high;
    }
    std::pair result{values[0], values[0]};
    for (std::size_t slot = 0; slot < width; ++slot) {
        result = {least(result.first, low[slot]), greatest(result.second, high[slot])};
    }
    return result;
}

void clear(Blockage& blockage, std::size_t count) {
    for (PointValues* values : {&blockage.share, &blockage.color.x, &blockage.color.y, &blockage.color.z}) {
        std::fill_n(values->begin(), count, 0.0F);
    }
}

SEEDREEL_VECTOR_CODE void dim(PointValues& __restrict lit, PointValues& __restrict shadow,
                              std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
        lit[i] *= 1 - shadow[i];
        shadow[i] = 0;
    }
}

/// Maps each sum of form factors to a blocked fraction that approaches 1 but never reaches it. The plain sum
/// would be too large, because capsules also hide each other.
SEEDREEL_VECTOR_CODE void saturate_sum(Blockage& sum, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
        // The gain compensates for the capsules beyond `occlusion_range`, which are left out.
        constexpr float gain = 3.1F;
        const float total = gain * sum.share[i];
        const float scale = gain * (1 + 0.5F * total) / (1 + total * (1 + 0.5F * total));
        sum.share[i] *= scale;
        sum.color.set(i, sum.color[i] * scale);
    }
}

SEEDREEL_VECTOR_CODE void average_hits(Blockage& __restrict sum, const PointValues& __restrict weights,
                                       std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
        sum.color.set(i, sum.color[i] * (sum.share[i] / (weights[i] + 1e-12F)));
    }
}

} // namespace

PointBounds SurfacePoints::bounds() const {
    const auto x = extent(position.x, count);
    const auto y = extent(position.y, count);
    const auto z = extent(position.z, count);
    const Float3 half = Float3{x.second - x.first, y.second - y.first, z.second - z.first} * 0.5F;
    return {Float3{x.first, y.first, z.first} + half, std::sqrt(dot(half, half))};
}

void cast_shadows(const SurfacePoints& points, const OccluderIndex::Found& capsules, float softness,
                  PointValues& lit) {
    PointValues shadow;
    std::fill_n(shadow.begin(), points.padded_count(), 0.0F);
    std::fill_n(lit.begin(), points.padded_count(), 1.0F);
    for (std::size_t i = 0; i < capsules.size(); ++i) {
        deepen_shadow(points, *capsules[i], softness, shadow);
        if (i + 1 == capsules.size() || capsules[i + 1]->body != capsules[i]->body) {
            dim(lit, shadow, points.padded_count());
        }
    }
}

void block_sky(const SurfacePoints& points, const OccluderIndex::Found& capsules, Blockage& blockage) {
    clear(blockage, points.padded_count());
    for (const Capsule* capsule : capsules) {
        add_form_factor(points, *capsule, blockage);
    }
    saturate_sum(blockage, points.padded_count());
}

void block_rays(const SurfacePoints& points, const PointTriples& rays, const PointValues& spread,
                const OccluderIndex::Found& capsules, Blockage& blockage, PointTriples* second_rays) {
    if (second_rays != nullptr) {
        for (PointValues* values : {&second_rays->x, &second_rays->y, &second_rays->z}) {
            std::fill_n(values->begin(), points.padded_count(), 0.0F);
        }
    }
    PointValues weights;
    std::fill_n(weights.begin(), points.padded_count(), 0.0F);
    clear(blockage, points.padded_count());
    const RayCone cone(points, rays, spread);
    for (const Capsule* capsule : capsules) {
        if (cone.may_hit(*capsule) && any_ray_nears(points, rays, spread, *capsule)) {
            add_hits(points, rays, spread, *capsule, blockage, weights, second_rays);
        }
    }
    average_hits(blockage, weights, points.padded_count());
    if (second_rays != nullptr) {
        mirror_again(rays, points.padded_count(), *second_rays);
    }
}

} // namespace seedreel
