#include "render/layer_stack.hpp"

namespace seedreel {

LayerStack::Entry::Entry(const std::string& name, Layer own, const Settings& settings, Size frame)
    : prefix("layers." + name + '.'), layer(std::move(own)),
      height_track(settings.keyframed.find(prefix + "height")),
      first_height(layer.height.value_or(Layer::usual_text_height)),
      animator(settings.animation, layer.keys(), prefix), painter(layer, frame, settings.size) {}

LayerStack::LayerStack(const Settings& settings, Size frame) : animation_(settings.animation) {
    for (const auto& [name, layer] : settings.layers) {
        entries_.emplace_back(name, layer, settings, frame);
    }
}

bool LayerStack::seek(const Fraction& time) {
    bool has_changed_behind = false;
    shown_.clear();
    for (Entry& entry : entries_) {
        const Side side_before = entry.side();
        entry.animator.apply(time);
        const auto is_own = [&entry](const std::string& key) { return key.starts_with(entry.prefix); };
        if (auto blends = animation_.blends_at(time, is_own); blends != entry.blends) {
            entry.blends = std::move(blends);
            has_changed_behind =
                has_changed_behind || side_before == Side::behind || entry.side() == Side::behind;
        }
        if (entry.layer.opacity <= 0) {
            continue;
        }
        const auto needs_paint = [&](const std::string& key) {
            return is_own(key) && !key.ends_with(".opacity");
        };
        if (auto blends = animation_.blends_at(time, needs_paint); blends != entry.painted_blends) {
            entry.painted_blends = std::move(blends);
            entry.painted = entry.painter.paint(entry.layer, entry.height_track
                                                                 ? entry.height_track->number_at(time.real())
                                                                 : entry.first_height);
        }
        shown_.push_back(&entry);
    }
    std::ranges::stable_sort(shown_, {}, [](const Entry* entry) { return entry->layer.z; });
    return has_changed_behind;
}

std::vector<Rect> LayerStack::front_areas() const {
    std::vector<Rect> areas;
    for (const Entry* entry : shown_) {
        if (entry->side() == Side::front) {
            areas.push_back(entry->painted.area());
        }
    }
    return areas;
}

void LayerStack::lay_on(MutableImageView image, Side side) const {
    for (const Entry* entry : shown_) {
        if (entry->side() == side) {
            entry->painted.lay_on(image, entry->layer.opacity);
        }
    }
}

} // namespace seedreel
