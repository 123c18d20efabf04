#pragma once

// All lighting is worked out in the light's axes, where z points at the key light.

#include "core/base/float_math.hpp"

#include <span>
#include <vector>

namespace seedreel {

/// An Occluder in those axes, with its colour in linear light.
struct Capsule {
    std::int64_t body = 0;
    Float3 from;
    Float3 to;
    float radius = 0;
    Float3 color;

    friend auto operator<=>(const Capsule&, const Capsule&) = default;
};

/// A sphere around some points that are lit together.
struct PointBounds {
    Float3 centre;
    float radius = 0;
};

/// In cells: how far a capsule darkens, tints or is mirrored in a surface, and the widest half of a penumbra.
inline constexpr float occlusion_range = 1.55F;
inline constexpr float widest_penumbra = 0.8F;

/// Half the width of the soft edge of a shadow, at this distance behind what casts it.
SEEDREEL_INLINE float penumbra(float distance, float softness) {
    return least(0.012F + softness * greatest(distance, 0), widest_penumbra);
}

/// Finds the few capsules that matter to some points.
class OccluderIndex {
public:
    using Found = std::vector<const Capsule*>;

    OccluderIndex() = default;
    /// It is quick for bounds up to `usual_radius`. Larger ones try every capsule.
    OccluderIndex(std::vector<Capsule> capsules, float softness, float usual_radius);

    [[nodiscard]] const std::vector<Capsule>& capsules() const { return capsules_; }

    /// These replace `found`, with capsules in their own order: those whose shadow may fall within the
    /// bounds, and those within `occlusion_range` of them.
    void find_shadowing(const PointBounds& bounds, Found& found) const;
    void find_near(const PointBounds& bounds, Found& found) const;

private:
    /// A grid in which each cell lists the capsules that may reach small bounds whose centre is in it.
    class Bins {
    public:
        Bins() = default;
        /// `reach` is along each axis, from a capsule's surface. With `is_flat`, z does not count.
        Bins(std::span<const Capsule> capsules, float reach, float usual_radius, bool is_flat);

        /// Indices that rise.
        [[nodiscard]] std::span<const std::uint32_t> candidates(const PointBounds& bounds) const;

    private:
        using Place = std::array<int, 3>;
        [[nodiscard]] Place place_of(Float3 point) const;
        [[nodiscard]] std::size_t index_of(Place place) const;

        bool is_flat_ = false;
        float usual_radius_ = 0;
        Float3 low_;
        Float3 high_;
        float cells_per_unit_ = 1;
        Place counts_{};
        /// Each cell's part of `members_` begins at its own entry and ends at the next.
        std::vector<std::uint32_t> starts_;
        std::vector<std::uint32_t> members_;
        std::vector<std::uint32_t> everything_;
    };

    template <class Test>
    void keep_if(std::span<const std::uint32_t> candidates, Found& found, Test passes) const;

    std::vector<Capsule> capsules_;
    float softness_ = 0;
    Bins from_the_light_;
    Bins in_space_;
};

} // namespace seedreel
