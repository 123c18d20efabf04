#include "draw/geometry/draw_list.hpp"

#include "draw/geometry/mesher.hpp"

#include <algorithm>
#include <memory>
#include <utility>

namespace seedreel {
namespace {

/// Replaces a shape's colour with the colour that encodes `id`. Returns false if the shape is mostly
/// transparent, and so should be left out of the id pass.
bool paint_as_id(Shape& shape, std::int64_t id) {
    const Color color = Id::of(id).as_paint();
    const auto repaint = [&]<class Type>(Type& typed) {
        if constexpr (requires { typed.paint; }) {
            return std::exchange(typed.paint, color).top.a >= 128;
        } else if constexpr (std::is_same_v<Type, Ribbon>) {
            typed = {std::move(typed.sections), color, Ribbon::Style::flat};
        } else if constexpr (std::is_same_v<Type, ShapeGroup>) {
            typed.make = [make = std::move(typed.make), id](Shapes& made) {
                Shapes all;
                make(all);
                for (Shape& each : all) {
                    if (paint_as_id(each, id)) {
                        made.push_back(std::move(each));
                    }
                }
            };
        } else {
            typed.color = color;
        }
        return true;
    };
    return std::visit(repaint, shape);
}

} // namespace

void DrawList::update(Geometry geometry, Color scene_background) {
    const StaticObjects& static_objects = geometry.static_objects;
    // A camera that keyframes have moved since the last frame is likely to move again.
    const bool is_all_dynamic =
        !style.takes_shortcuts ||
        (geometry.space && (geometry.space->is_moving || (space && space->camera != geometry.space->camera)));
    const std::int64_t progress = is_all_dynamic ? 0 : static_objects.progress;
    const bool has_new_background = std::exchange(surroundings, scene_background) != scene_background;
    if (std::exchange(epoch_, static_objects.epoch) != static_objects.epoch || progress < progress_ ||
        has_new_background) {
        clear_static();
    }
    space = geometry.space;
    retire_up_to(progress);
    if (!progress_ && geometry.sky && !style.is_matte) {
        geometry.sky(static_shapes);
    }

    dynamic_shapes.clear();
    std::vector<Part> dynamic_parts;
    Objects newly_static;
    if (const std::int64_t shown = std::exchange(progress_, progress).value_or(0);
        shown < static_objects.progress) {
        static_objects.add(shown, newly_static);
    }
    add(std::move(newly_static), is_all_dynamic ? dynamic_shapes : static_shapes,
        is_all_dynamic ? dynamic_parts : static_parts_);
    add(std::move(geometry.dynamic_objects), dynamic_shapes, dynamic_parts);
    find_capsules(dynamic_parts, is_all_dynamic);
}

void DrawList::clear_static() {
    static_shapes.clear();
    static_parts_.clear();
    progress_.reset();
    ++generation;
}

void DrawList::retire_up_to(std::int64_t progress) {
    const auto has_expired = [progress](const Shape& shape) {
        const auto* group = std::get_if<ShapeGroup>(&shape);
        return group != nullptr && group->until <= progress;
    };
    retired.clear();
    if (progress == progress_) {
        return;
    }
    for (std::size_t i = 0; i < static_shapes.size(); ++i) {
        if (has_expired(static_shapes[i])) {
            retired.push_back(i);
        }
    }
    std::erase_if(static_shapes, has_expired);
    std::erase_if(static_parts_, [progress](const Part& part) { return part.until <= progress; });
}

void DrawList::add(Objects objects, Shapes& shapes, std::vector<Part>& parts) const {
    const auto add_shape = [&](Shape shape, std::int64_t id) {
        if (style.pass != Pass::id || paint_as_id(shape, id)) {
            shapes.push_back(std::move(shape));
        }
    };
    for (Shape& shape : objects.shapes) {
        const std::int64_t id = shape.id;
        add_shape(std::move(shape), id);
    }
    if (objects.parts.empty()) {
        return;
    }
    // The parts are kept only if capsules may be made from them, because a scene may have a great many.
    if (space->studio || &shapes == &dynamic_shapes) {
        parts.insert(parts.end(), objects.parts.begin(), objects.parts.end());
    }
    const auto shared =
        std::make_shared<const std::pair<Space, std::vector<Part>>>(*space, std::move(objects.parts));
    for (const Part& part : shared->second) {
        if (!space->camera.clips || space->camera.may_see(part.centre, part.reach)) {
            const auto mesh = [shared, &part](Shapes& made) { add_mesh(part, shared->first, made); };
            add_shape(ShapeGroup{mesh, part.until}, part.id);
        }
    }
}

void DrawList::find_capsules(std::span<const Part> dynamic_parts, bool is_all_dynamic) {
    occluders.clear();
    interiors.clear();
    if (space && space->studio && style.pass == Pass::color) {
        add_occluders(static_parts_, occluders);
        add_occluders(dynamic_parts, occluders);
    }
    if (is_all_dynamic && style.takes_shortcuts) {
        add_interiors(dynamic_parts, interiors);
    }
}

const Shape* ShapeCursor::next() {
    while (used_ == group_.size()) {
        if (rest_.empty()) {
            return nullptr;
        }
        const Shape& shape = std::exchange(rest_, rest_.subspan(1)).front();
        const auto* group = std::get_if<ShapeGroup>(&shape);
        if (group == nullptr) {
            return &shape;
        }
        group_.clear();
        used_ = 0;
        group->make(group_);
    }
    return &group_[used_++];
}

} // namespace seedreel
