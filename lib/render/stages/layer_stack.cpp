#include "render/stages/layer_stack.hpp"

namespace seedreel {
namespace {

LayerStack::Side side_at(double z) { return z < 0 ? LayerStack::Side::behind : LayerStack::Side::front; }

/// Returns `dirty` widened by each glass panel's area that it touches. An added area may touch another panel,
/// which is then added too.
DirtyRegion spread_through(std::vector<Rect> glass, DirtyRegion dirty, Size frame) {
    const auto is_touched = [&dirty](Rect area) { return touches(dirty, area); };
    for (auto next = glass.end(); (next = std::ranges::find_if(glass, is_touched)) != glass.end();
         glass.erase(next)) {
        dirty = joined(frame, dirty, {&*next, 1});
    }
    return dirty;
}

} // namespace

LayerStack::Entry::Entry(const std::string& name, Layer initial, const Settings& settings, Size frame)
    : layer(std::move(initial)), height_track(settings.keyframed.find(layer_prefix(name) + "height")),
      first_height(layer.height.value_or(Layer::usual_text_height)),
      animator(settings.animation, layer.keys(), layer_prefix(name)),
      paint_watch(settings.animation, layer.keys(), layer_prefix(name)),
      painter(layer, frame, settings.size) {}

void LayerStack::Entry::seek(const FrameTime& time, const FrameTime& clock, std::optional<Side> side,
                             std::vector<Rect>& changed) {
    animator.apply(time);
    const double opacity =
        !side || side_at(layer.z) == side ? std::max(layer.opacity, 0.0) * visibility_at(layer, clock) : 0;
    bool needs_paint = false;
    if (opacity > 0) {
        const LayerContent before = std::exchange(content, content_at(layer, clock));
        needs_paint = paint_watch.has_changed(time) || content != before;
    }
    if (std::exchange(shown_opacity, opacity) != opacity || needs_paint) {
        changed.push_back(painted.area());
    }
    if (needs_paint) {
        painted = painter.paint(layer, content,
                                height_track ? height_track->number_at(time.scene.real()) : first_height);
        changed.push_back(painted.area());
    }
}

LayerStack::LayerStack(const Settings& settings, Side side, Size frame)
    : side_(settings.shots.empty() ? std::optional(side) : std::nullopt),
      sound_period_(settings.sound_period()) {
    for (const auto& [name, layer] : settings.layers) {
        const auto z = settings.animation.find(layer_prefix(name) + "z");
        const bool is_ever_there =
            z ? side_at(z->least()) == side || side_at(z->greatest()) == side : side_at(layer.z) == side;
        if (side_ ? is_ever_there : side == Side::front) {
            entries_.emplace_back(name, layer, settings, frame);
        }
    }
}

Plate<Color> LayerStack::operator()(const Plate<Color>& picture, const FrameTime& time) {
    if (entries_.empty()) {
        return picture;
    }
    std::vector<Rect> changed;
    std::vector<Rect> glass;
    std::vector<const Entry*> shown;
    for (Entry& entry : entries_) {
        entry.seek(time, time.with_audio_wrapped(sound_period_), side_, changed);
        if (entry.shown_opacity > 0) {
            shown.push_back(&entry);
            glass.push_back(entry.painted.glass.area().empty() ? Rect() : entry.painted.area());
        }
    }
    std::ranges::stable_sort(shown, {}, [](const Entry* entry) { return entry->layer.z; });

    const Size size = picture.size();
    return output_.remade({}, size, spread_through(glass, joined(size, picture.dirty, changed), size),
                          [&](const DirtyRegion& dirty, MutableImageView result) {
                              for (const Rect area : dirty) {
                                  copy(area, picture.image, result);
                              }
                              for (const Entry* entry : shown) {
                                  entry->painted.lay_on(result, entry->shown_opacity, dirty);
                              }
                          });
}

} // namespace seedreel
