// Each function here takes one vector of points at a time, and tries every capsule on it. Most capsules add
// nothing to any of a vector's points, which a quick test shows before the costly part is done.

#include "draw/light/occlusion.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "draw/light/occlusion.cpp"
#include "core/base/simd.hpp"

#include <utility>

HWY_BEFORE_NAMESPACE();
namespace seedreel::HWY_NAMESPACE {
namespace {

/// The margin by which the quick tests allow for rounding.
constexpr float slack = 1e-3F;

/// Returns a weight that fades a capsule's effect with distance. It is 1 at the capsule's midpoint, and 0
/// from `occlusion_range` on.
HWY_INLINE Floats range_window(Floats3 to_middle) {
    return squared(greatest(1 - dot(to_middle, to_middle) * (1 / squared(occlusion_range)), 0));
}

/// Returns the fraction of a soft disc of light that a strip hides. `apart` is the distance from the strip's
/// centre line to the disc's centre.
HWY_INLINE Floats strip_coverage(Floats apart, float strip_radius, Floats disc_radius) {
    const Floats scale = 0.5F / disc_radius;
    return smoothstep(0.5F + (strip_radius - apart) * scale) -
           smoothstep(0.5F - (strip_radius + apart) * scale);
}

void shadows_of(const SurfacePoints& points, const OccluderIndex::Found& capsules, float softness,
                PointValues& key_light) {
    for (std::size_t i = 0; i < points.padded_count(); i += lanes) {
        const Floats3 position = load(points.position, i);
        const Floats3 normal = load(points.normal, i);
        // The capsules of one body cast one shadow, and the shadows of different bodies multiply.
        Floats lit = 1;
        Floats shadow = 0;
        std::int64_t body = 0;
        for (const Capsule* capsule : capsules) {
            // `gap` runs from the surface point to the point of the capsule's axis that is nearest as seen
            // from the light.
            const Floats3 start = capsule->from - position;
            const Floats3 gap =
                start + capsule->axis * saturate(-(start.x * capsule->axis.x + start.y * capsule->axis.y) *
                                                 capsule->per_seen_length2);
            const Floats apart2 = gap.x * gap.x + gap.y * gap.y;
            // This is `penumbra` for a vector. The two must agree, because OccluderIndex culls capsules with
            // that one.
            const Floats blur = least(narrowest_penumbra + softness * greatest(gap.z, 0), widest_penumbra);
            // A capsule below the surface casts no shadow on it. This keeps a pipe from shadowing itself.
            const Floats above = least(gap.z, dot(gap, normal) + 0.85F * capsule->radius);
            if (!any((above > 0) & (apart2 < squared(blur + (capsule->radius + slack))))) {
                continue;
            }
            if (std::exchange(body, capsule->body) != capsule->body) {
                lit = lit * (1 - shadow);
                shadow = 0;
            }
            const Floats hidden = strip_coverage(sqrt(apart2), capsule->radius, blur);
            shadow = greatest(shadow, hidden * saturate(above * capsule->per_radius * 1.5F));
        }
        store(lit * (1 - shadow), &key_light[i]);
    }
}

/// Returns a capsule's form factor at each point. A thin rod's form factor is like the field of a charged
/// line, so it has a closed form and adds up exactly along a pipe.
HWY_INLINE Floats form_factor(Floats3 position, Floats3 normal, const Capsule& capsule) {
    const Floats3 a = capsule.from - position;
    const Floats3 b = capsule.to - position;
    const Floats to_a = sqrt(dot(a, a) + 1e-6F);
    const Floats to_b = sqrt(dot(b, b) + 1e-6F);
    const Floats facing = greatest(dot(a * to_b + b * to_a, normal), 0);
    return capsule.half_area * facing * range_window((a + b) * 0.5F) /
           (to_a * to_b * greatest(squared(to_a + to_b) - capsule.length2, squared(capsule.radius)));
}

void sky_blocked_by(const SurfacePoints& points, const OccluderIndex::Found& capsules, Blockage& blockage) {
    thread_local OccluderIndex::Found above;
    above.resize(capsules.size());
    for (std::size_t i = 0; i < points.padded_count(); i += lanes) {
        const Floats3 position = load(points.position, i);
        const Floats3 normal = load(points.normal, i);
        // About half of the capsules lie below every point's horizon. They are left out without a branch,
        // which would often be mispredicted.
        const Floats horizon = dot(position, normal) - slack;
        std::size_t count = 0;
        for (const Capsule* capsule : capsules) {
            above[count] = capsule;
            count += any(greatest(dot(capsule->from, normal), dot(capsule->to, normal)) > horizon) ? 1U : 0U;
        }
        Floats sum = 0;
        Floats3 color = Float3();
        for (const Capsule* capsule : std::span(above).first(count)) {
            const Floats share = form_factor(position, normal, *capsule);
            sum = sum + share;
            color = color + capsule->color * share;
        }
        // The sum is mapped to a fraction that approaches 1 but never reaches it, because capsules also hide
        // each other. The gain compensates for the capsules beyond `occlusion_range`, which are left out.
        constexpr float gain = 3.1F;
        const Floats total = gain * sum;
        const Floats scale = gain * (1 + 0.5F * total) / (1 + total * (1 + 0.5F * total));
        store(sum * scale, &blockage.share[i]);
        store(color * scale, blockage.color, i);
    }
}

/// A vector of rays that leave surfaces, and the sums of what they hit. Near capsules weigh more in the sums,
/// because they hide those behind them.
struct Rays {
    Floats3 origin;
    Floats3 normal;
    Floats3 direction;
    Floats spread;

    Floats blocked;
    Floats weight;
    Floats3 color;
    /// The normals of the capsules where the rays hit them.
    Floats3 hit_normal;
};

/// Adds one capsule's blocking of each ray to the rays' sums. With `Mirrors`, the capsule adds its unlit
/// colour and its normal. Otherwise it adds a colour that is shaded as in the default studio.
template <bool Mirrors> HWY_INLINE void add_hits(const Capsule& capsule, Rays& rays) {
    // First find where the ray comes closest to the capsule's axis.
    const Floats3 axis = capsule.axis;
    const Floats3 start = capsule.from - rays.origin;
    const Floats slant = dot(axis, rays.direction);
    const Floats ahead = dot(start, rays.direction);
    const Floats3 nearest = start + axis * saturate((ahead * slant - dot(start, axis)) /
                                                    (capsule.length2 - slant * slant + 1e-5F));
    const Floats distance = dot(nearest, rays.direction);
    const Floats3 miss = rays.direction * distance - nearest;
    const Floats edge = 0.01F + rays.spread * greatest(distance, 0);
    const Floats area = capsule.radius * (capsule.radius + 4 * edge);
    const Floats above = least(distance, dot(nearest, rays.normal) + 0.5F * capsule.radius);
    if (!any((above > 0) & (dot(miss, miss) < area * (1 + slack)))) {
        return;
    }
    const Floats per_area = 1 / area;
    const Floats inside = 1 - dot(miss, miss) * per_area;
    const Floats window = range_window(start + axis * 0.5F);
    const Floats hit = smoothstep(inside * 2.5F) * saturate(above * 8) * saturate(window * 6);
    const Floats weight = hit * window * window;
    rays.blocked = greatest(rays.blocked, hit);
    rays.weight = rays.weight + weight;
    if constexpr (Mirrors) {
        const Floats3 across = rays.direction - axis * (slant / (capsule.length2 + 1e-5F));
        const Floats3 normal =
            miss * sqrt(per_area) - across * sqrt(greatest(inside, 0) / (dot(across, across) + 1e-3F));
        rays.color = rays.color + capsule.color * weight;
        rays.hit_normal = rays.hit_normal + normal * weight;
    } else {
        // A reflected pipe must look round too, so it is bright towards the light and dark at its rim.
        const Floats roundness = greatest(inside, 0) * (0.55F + miss.z * capsule.radius * per_area * 0.9F);
        rays.color = rays.color + capsule.color * (weight * (0.08F + roundness * roundness * 2.2F));
    }
}

void rays_blocked_by(const SurfacePoints& points, const PointTriples& directions, const PointValues& spread,
                     const OccluderIndex::Found& capsules, Blockage& blockage, PointTriples* second_rays) {
    for (std::size_t i = 0; i < points.padded_count(); i += lanes) {
        Rays rays{load(points.position, i),
                  load(points.normal, i),
                  load(directions, i),
                  load(&spread[i]),
                  0,
                  0,
                  Float3(),
                  Float3()};
        for (const Capsule* capsule : capsules) {
            second_rays != nullptr ? add_hits<true>(*capsule, rays) : add_hits<false>(*capsule, rays);
        }
        store(rays.blocked, &blockage.share[i]);
        store(rays.color * (rays.blocked / (rays.weight + 1e-12F)), blockage.color, i);
        if (second_rays != nullptr) {
            const Floats3 normal =
                rays.hit_normal * (1 / sqrt(dot(rays.hit_normal, rays.hit_normal) + 1e-20F));
            store(rays.direction - normal * (2 * dot(rays.direction, normal)), *second_rays, i);
        }
    }
}

/// Returns the least and the greatest of the first `count` values.
std::pair<float, float> extent_of(const PointValues& values, std::size_t count) {
    if (count < lanes) {
        const auto [low, high] = std::ranges::minmax(std::span(values).first(count));
        return {low, high};
    }
    // The last vector may overlap the one before.
    Floats low = load(&values[count - lanes]);
    Floats high = low;
    for (std::size_t i = 0; i + lanes < count; i += lanes) {
        low = least(low, load(&values[i]));
        high = greatest(high, load(&values[i]));
    }
    return {least_lane(low), greatest_lane(high)};
}

} // namespace
} // namespace seedreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace seedreel {
namespace {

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

} // namespace

PointBounds SurfacePoints::bounds() const {
    const auto extent = SEEDREEL_DISPATCH(extent_of);
    const auto x = extent(position.x, count);
    const auto y = extent(position.y, count);
    const auto z = extent(position.z, count);
    const Float3 half = Float3{x.second - x.first, y.second - y.first, z.second - z.first} * 0.5F;
    return {Float3{x.first, y.first, z.first} + half, std::sqrt(dot(half, half))};
}

void cast_shadows(const SurfacePoints& points, const OccluderIndex::Found& capsules, float softness,
                  PointValues& lit) {
    SEEDREEL_DISPATCH(shadows_of)(points, capsules, softness, lit);
}

void block_sky(const SurfacePoints& points, const OccluderIndex::Found& capsules, Blockage& blockage) {
    SEEDREEL_DISPATCH(sky_blocked_by)(points, capsules, blockage);
}

void block_rays(const SurfacePoints& points, const PointTriples& rays, const PointValues& spread,
                const OccluderIndex::Found& capsules, Blockage& blockage, PointTriples* second_rays) {
    thread_local OccluderIndex::Found in_cone;
    in_cone.clear();
    std::ranges::copy_if(
        capsules, std::back_inserter(in_cone),
        [cone = RayCone(points, rays, spread)](const Capsule* each) { return cone.may_hit(*each); });
    SEEDREEL_DISPATCH(rays_blocked_by)(points, rays, spread, in_cone, blockage, second_rays);
}

} // namespace seedreel
#endif
