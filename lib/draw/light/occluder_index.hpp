#pragma once

// A spatial index of the capsules that cast shadows. All lighting is computed in the light's axes, where z
// points at the key light.

#include "core/base/float_math.hpp"

#include <span>
#include <vector>

namespace seedreel {

/// An Occluder converted to the light's axes, with its colour in linear light.
struct Capsule {
    std::int64_t body = 0;
    Float3 from;
    Float3 to;
    float radius = 0;
    Float3 color;
    /// Values that the lighting needs for every vector of points, and so are computed once.
    Float3 axis = to - from;
    float length2 = dot(axis, axis);
    /// The reciprocal of the axis's squared length in the xy plane, which is perpendicular to the key light.
    float per_seen_length2 = 1 / (axis.x * axis.x + axis.y * axis.y + 1e-9F);
    float per_radius = 1 / radius;
    /// Half the capsule's area as seen from its side. A ball counts as a short rod.
    float half_area = (from == to ? 0.8F * radius : std::sqrt(length2)) * radius;

    friend auto operator<=>(const Capsule&, const Capsule&) = default;
};

/// The bounding sphere of a batch of points that are lit together.
struct PointBounds {
    Float3 centre;
    float radius = 0;
};

/// The distance, in world units, within which a capsule darkens a surface, tints it or is reflected in it.
/// One unit is one cell of the pipes' grid.
inline constexpr float occlusion_range = 1.55F;
/// The least and the greatest half width of a shadow's soft edge, in world units.
inline constexpr float narrowest_penumbra = 0.012F;
inline constexpr float widest_penumbra = 0.8F;

/// Returns half the width of a shadow's soft edge, at `distance` behind the solid that casts the shadow.
SEEDREEL_INLINE float penumbra(float distance, float softness) {
    return least(narrowest_penumbra + softness * greatest(distance, 0), widest_penumbra);
}

/// A spatial index that finds the few capsules which can affect the lighting of a batch of points.
class OccluderIndex {
public:
    using Found = std::vector<const Capsule*>;

    OccluderIndex() = default;
    /// Builds the index. Queries are fast for bounds whose radius is at most `usual_radius`. A query with
    /// larger bounds tests every capsule.
    OccluderIndex(std::vector<Capsule> capsules, float softness, float usual_radius);

    [[nodiscard]] const std::vector<Capsule>& capsules() const { return capsules_; }

    /// Replaces `found` with the capsules whose shadows may fall within `bounds`, in the order of
    /// `capsules()`.
    void find_shadowing(const PointBounds& bounds, Found& found) const;
    /// Replaces `found` with the capsules whose midpoints are within `occlusion_range` of `bounds`, in the
    /// order of `capsules()`.
    void find_near(const PointBounds& bounds, Found& found) const;
    /// Returns whether any capsule is near `bounds` or may shadow it. `scratch` is overwritten.
    [[nodiscard]] bool reaches(const PointBounds& bounds, Found& scratch) const;

private:
    /// A uniform grid of capsules. Each cell lists the capsules that may reach a small bounding sphere whose
    /// centre is in that cell.
    class Bins {
    public:
        Bins() = default;
        /// Builds the grid. `reach` is how far a capsule's effect extends from its midpoint. With `is_flat`,
        /// the grid is two-dimensional and ignores z, and `reach` counts from the capsule's surface.
        Bins(std::span<const Capsule> capsules, float reach, float usual_radius, bool is_flat);

        /// Returns the indices of the capsules that may reach `bounds`, in rising order.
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
        /// Offsets into `members_`. The capsules of cell `i` run from `starts_[i]` up to `starts_[i + 1]`.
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
