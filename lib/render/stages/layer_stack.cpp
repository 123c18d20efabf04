#include "render/stages/layer_stack.hpp"

#include "post/layers/layout.hpp"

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

LayerStack::Entry::Entry(std::string layer_name, Layer initial, const Settings& settings, Size frame)
    : name(std::move(layer_name)), layer(std::move(initial)),
      height_track(settings.keyframed.find(layer_prefix(name) + "height")),
      first_height(layer.height.value_or(Layer::usual_text_height)),
      animator(settings.animation, layer.keys(), layer_prefix(name)),
      paint_watch(settings.animation, layer.keys(), layer_prefix(name)), painter(layer, frame, settings.size),
      bounds(settings.layer_and_dependents(name).size() > 1 ? std::optional(Bounds()) : std::nullopt) {}

void LayerStack::Entry::seek(const FrameTime& time, const FrameTime& clock, const LayerStack& stack,
                             std::vector<Rect>& changed) {
    animator.apply(time);
    double opacity = !stack.side_ || side_at(layer.z) == stack.side_
                         ? std::max(layer.opacity, 0.0) * visibility_at(layer, clock)
                         : 0;
    // A hidden layer still has its place, if another is placed against it.
    if (opacity > 0 || bounds) {
        std::optional<Layer> beside;
        if (layer.neighbours.any()) {
            beside.emplace(placed_by_neighbours(layer, stack.frame_, [&stack](const std::string& other) {
                return *std::ranges::find(stack.entries_, other, &Entry::name)->bounds;
            }));
        }
        const Layer& placed = beside ? *beside : layer;
        const auto steady_height = height_track ? height_track->number_at(time.scene.real()) : first_height;
        const LayerContent before = std::exchange(content, content_at(layer, clock));
        const bool has_moved = std::exchange(position, placed.position) != placed.position;
        if (paint_watch.has_changed(time) || content != before || has_moved) {
            is_stale = true;
            bounds = bounds ? std::optional(painter.bounds(placed, content, steady_height)) : std::nullopt;
        }
        LayerPose now = opacity > 0 ? pose_at(layer, clock) : pose;
        // A change of opacity alone needs no painting.
        opacity *= std::exchange(now.opacity, 1);
        is_stale = std::exchange(pose, now) != now || is_stale;
        if (opacity > 0 && std::exchange(is_stale, false)) {
            changed.push_back(painted.area());
            painted = painter.paint(placed, content, steady_height, pose);
            changed.push_back(painted.area());
        }
    }
    if (std::exchange(shown_opacity, opacity) != opacity) {
        changed.push_back(painted.area());
    }
}

LayerStack::LayerStack(const Settings& settings, Side side, Size frame)
    : side_(settings.shots.empty() ? std::optional(side) : std::nullopt), frame_(frame),
      sound_period_(settings.sound_period()) {
    const auto is_ever_there = [&](const std::string& name) {
        if (!side_) {
            return side == Side::front;
        }
        const auto z = settings.animation.find(layer_prefix(name) + "z");
        return z ? side_at(z->least()) == side || side_at(z->greatest()) == side
                 : side_at(settings.layer_named(name).z) == side;
    };
    for (const auto& [name, layer] : settings.layers) {
        if (std::ranges::any_of(settings.layer_and_dependents(name), is_ever_there)) {
            entries_.emplace_back(name, layer, settings, frame);
        }
    }
    for (const std::size_t index : layout_order(settings.layers)) {
        if (const auto entry = std::ranges::find(entries_, settings.layers[index].first, &Entry::name);
            entry != entries_.end()) {
            in_layout_order_.push_back(&*entry);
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
    for (Entry* entry : in_layout_order_) {
        entry->seek(time, time.with_audio_wrapped(sound_period_), *this, changed);
    }
    for (const Entry& entry : entries_) {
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
