#include "draw/light/occluder_index.hpp"

#include <numeric>

namespace seedreel {
namespace {

Float3 lower(Float3 a, Float3 b) { return {least(a.x, b.x), least(a.y, b.y), least(a.z, b.z)}; }

Float3 upper(Float3 a, Float3 b) { return {greatest(a.x, b.x), greatest(a.y, b.y), greatest(a.z, b.z)}; }

} // namespace

OccluderIndex::Bins::Bins(std::span<const Capsule> capsules, float reach, float usual_radius, bool is_flat)
    : is_flat_(is_flat), usual_radius_(usual_radius), low_(grey(1e9F)), high_(grey(-1e9F)),
      everything_(capsules.size()) {
    std::iota(everything_.begin(), everything_.end(), 0U);
    const auto box_of = [&](const Capsule& capsule) {
        const Float3 margin = grey((is_flat ? capsule.radius : 0) + reach + usual_radius_ + 0.01F);
        const Float3 middle = mix(capsule.from, capsule.to, 0.5F);
        return is_flat ? std::pair{lower(capsule.from, capsule.to) - margin,
                                   upper(capsule.from, capsule.to) + margin}
                       : std::pair{middle - margin, middle + margin};
    };
    for (const Capsule& capsule : capsules) {
        low_ = lower(low_, box_of(capsule).first);
        high_ = upper(high_, box_of(capsule).second);
    }
    if (capsules.empty()) {
        return;
    }
    cells_per_unit_ = is_flat ? least(4 / (reach + usual_radius), 256 / greatest(high_ - low_))
                              : least(3 / (reach + usual_radius), 64 / greatest(high_ - low_));
    counts_ = place_of(high_);
    std::ranges::for_each(counts_, [](int& count) { ++count; });

    // The capsules are put into their cells by a counting sort.
    const auto each_cell = [&](const Capsule& capsule, auto use) {
        const Place first = place_of(box_of(capsule).first);
        const Place last = place_of(box_of(capsule).second);
        for (int z = first[2]; z <= last[2]; ++z) {
            for (int y = first[1]; y <= last[1]; ++y) {
                for (int x = first[0]; x <= last[0]; ++x) {
                    use(starts_[index_of({x, y, z})]);
                }
            }
        }
    };
    starts_.resize(index_of({0, 0, counts_[2]}) + 1);
    for (const Capsule& capsule : capsules) {
        each_cell(capsule, [](std::uint32_t& count) { ++count; });
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    members_.resize(starts_.back());
    for (auto index = static_cast<std::uint32_t>(capsules.size()); index-- > 0;) {
        each_cell(capsules[index], [&](std::uint32_t& start) { members_[--start] = index; });
    }
}

OccluderIndex::Bins::Place OccluderIndex::Bins::place_of(Float3 point) const {
    const Float3 cells = (point - low_) * cells_per_unit_;
    return {static_cast<int>(cells.x), static_cast<int>(cells.y), is_flat_ ? 0 : static_cast<int>(cells.z)};
}

std::size_t OccluderIndex::Bins::index_of(Place place) const {
    const int index = (place[2] * counts_[1] + place[1]) * counts_[0] + place[0];
    return static_cast<std::size_t>(index);
}

std::span<const std::uint32_t> OccluderIndex::Bins::candidates(const PointBounds& bounds) const {
    const Float3 outside = upper(low_ - bounds.centre, bounds.centre - high_);
    const float distance = is_flat_ ? greatest(outside.x, outside.y) : greatest(outside);
    if (bounds.radius > usual_radius_) {
        return std::span(everything_).first(distance < bounds.radius ? everything_.size() : 0);
    }
    if (distance >= 0) {
        return {};
    }
    const std::size_t cell = index_of(place_of(bounds.centre));
    return std::span(members_).first(starts_[cell + 1]).subspan(starts_[cell]);
}

OccluderIndex::OccluderIndex(std::vector<Capsule> capsules, float softness, float usual_radius)
    : capsules_(std::move(capsules)), softness_(softness),
      from_the_light_(capsules_, widest_penumbra, usual_radius, true),
      in_space_(capsules_, occlusion_range, usual_radius, false) {}

template <class Test>
void OccluderIndex::keep_if(std::span<const std::uint32_t> candidates, Found& found, Test passes) const {
    // The loop has no branch, because about half of the candidates pass and a branch would be mispredicted.
    found.resize(candidates.size());
    std::size_t count = 0;
    for (const std::uint32_t index : candidates) {
        found[count] = &capsules_[index];
        count += passes(capsules_[index]) ? 1U : 0U;
    }
    found.resize(count);
}

void OccluderIndex::find_shadowing(const PointBounds& bounds, Found& found) const {
    keep_if(from_the_light_.candidates(bounds), found, [&](const Capsule& capsule) {
        const float height = greatest(capsule.from.z, capsule.to.z) - bounds.centre.z + bounds.radius;
        const Float3 axis = capsule.axis * Float3{1, 1, 0};
        const Float3 offset = (bounds.centre - capsule.from) * Float3{1, 1, 0};
        const Float3 gap = offset - axis * saturate(dot(offset, axis) * capsule.per_seen_length2);
        return least(height, squared(capsule.radius + bounds.radius + penumbra(height, softness_)) -
                                 dot(gap, gap)) > 0;
    });
}

bool OccluderIndex::reaches(const PointBounds& bounds, Found& scratch) const {
    find_near(bounds, scratch);
    if (scratch.empty()) {
        find_shadowing(bounds, scratch);
    }
    return !scratch.empty();
}

void OccluderIndex::find_near(const PointBounds& bounds, Found& found) const {
    keep_if(in_space_.candidates(bounds), found, [&](const Capsule& capsule) {
        const Float3 gap = mix(capsule.from, capsule.to, 0.5F) - bounds.centre;
        return dot(gap, gap) < squared(occlusion_range + bounds.radius);
    });
}

} // namespace seedreel
