#include "draw/light/studio_lighting.hpp"
#include <utility>

namespace seedreel {

StudioLighting::StudioLighting(Size size, bool keeps_highlights)
    : size_(size), keeps_highlights_(keeps_highlights),
      blocks_(divided(Rect::of(size), {ChangeMap::block, ChangeMap::block})), footprints_(blocks_.size()) {}

std::vector<Rect> StudioLighting::begin_frame(const DrawList& list, bool is_all_new) {
    scene_.emplace(list, keeps_highlights_);
    std::vector<Capsule> capsules = LitScene::capsules_of(list);
    // A typical cluster's bounding radius is half the diagonal of a block at the far plane, plus an allowance
    // for the cluster's depth.
    const auto usual_radius =
        static_cast<float>(0.3 + 12 * list.space->camera.far / list.space->camera.focal_length);
    changes_.reset();
    if (is_all_new) {
        index_ = OccluderIndex(std::move(capsules), scene_->softness, usual_radius);
        return {Rect::of(size_)};
    }

    std::vector<Capsule> changed;
    std::set_symmetric_difference(capsules.begin(), capsules.end(), index_.capsules().begin(),
                                  index_.capsules().end(), std::back_inserter(changed));
    if (changed.empty()) {
        return {};
    }
    index_ = OccluderIndex(std::move(capsules), scene_->softness, usual_radius);
    changes_.emplace(std::move(changed), scene_->softness, usual_radius);
    OccluderIndex::Found found;
    const auto is_reached = [&](const PointBounds& bounds) { return changes_->reaches(bounds, found); };
    std::vector<Rect> areas;
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
        if (std::ranges::any_of(std::span(footprints_[i].bounds).first(footprints_[i].count), is_reached)) {
            areas.push_back(blocks_[i]);
        }
    }
    return areas;
}

} // namespace seedreel
