#include "post/layers/layout.hpp"

#include "post/layers/painter.hpp"

#include <fmt/format.h>

#include <map>

namespace seedreel {
namespace {

/// Returns the coordinate of a layer's anchor that puts the point `pivot` of the way along it at `edge`. The
/// layer reaches `margin` beyond its plain bounds.
double anchor_for(double edge, double pivot, double margin) { return edge + (1 - 2 * pivot) * margin; }

} // namespace

std::vector<std::size_t> layout_order(const Layers& layers,
                                      const std::function<std::string(const std::string&)>& place_of) {
    Words names;
    std::ranges::transform(layers, std::back_inserter(names), &Layers::value_type::first);
    std::vector<std::size_t> order;
    Words chain;
    const std::function<void(std::size_t)> add = [&](std::size_t index) {
        if (std::ranges::count(order, index) > 0) {
            return;
        }
        chain.push_back(names[index]);
        for (const auto& [key, other] : layers[index].second.neighbours.named()) {
            const std::string dotted = layer_prefix(names[index]) + key;
            if (std::ranges::count(names, other) == 0) {
                throw InputError(place_of(dotted),
                                 fmt::format("{}: no layer is named {}{}", dotted, in_quotes(other),
                                             suggestion(other, names, "")));
            }
            if (const auto first = std::ranges::find(chain, other); first != chain.end()) {
                throw InputError(place_of(dotted),
                                 fmt::format("{}: this makes a cycle: {} is placed against {}", dotted,
                                             joined(Words(first, chain.end()), " is placed against "),
                                             other));
            }
            add(index_named(layers, other));
        }
        chain.pop_back();
        order.push_back(index);
    };
    for (std::size_t index = 0; index < layers.size(); ++index) {
        add(index);
    }
    return order;
}

bool depends_on(const Layers& layers, const std::string& follower, const std::string& leader) {
    Words reached{follower};
    for (std::size_t next = 0; next < reached.size(); ++next) {
        for (const auto& [key, other] :
             layers[index_named(layers, reached[next])].second.neighbours.named()) {
            if (std::ranges::count(reached, other) == 0) {
                reached.push_back(other);
            }
        }
    }
    return follower != leader && std::ranges::count(reached, leader) > 0;
}

Layer placed_by_neighbours(Layer layer, Size frame,
                           const std::function<Bounds(const std::string&)>& bounds_of) {
    const LayerNeighbours& near = layer.neighbours;
    const double gap = near.gap * frame.short_side();
    const double margin = layer.margin() * frame.short_side();
    Vec2 pivot = layer.pivot();
    // This places the layer along one axis: after one neighbour, before another, or else in line with the
    // neighbour on the other axis.
    const auto place = [&](double Vec2::* axis, const std::string& after, const std::string& before,
                           const std::string& beside) {
        const std::string& name = !after.empty() ? after : (!before.empty() ? before : beside);
        if (&name == &beside && (name.empty() || !near.lines_up)) {
            return;
        }
        const Bounds other = bounds_of(name);
        double edge = other.corner.*axis + pivot.*axis * other.size.*axis;
        if (&name != &beside) {
            pivot.*axis = &name == &after ? 0 : 1;
            edge = other.corner.*axis + (&name == &after ? other.size.*axis + gap : -gap);
        }
        layer.position.*axis = anchor_for(edge, pivot.*axis, margin) / to_vector(frame).*axis;
    };
    place(&Vec2::x, near.right_of, near.left_of, near.below + near.above);
    place(&Vec2::y, near.below, near.above, near.right_of + near.left_of);
    layer.anchor = static_cast<std::size_t>(6 * pivot.y + 2 * pivot.x);
    return layer;
}

Layer placed_at_rest(const Layers& layers, const std::string& name, Size frame, Size scene_size) {
    std::map<std::string, Bounds> bounds;
    const auto bounds_of = [&bounds](const std::string& other) { return bounds.at(other); };
    for (const std::size_t index : layout_order(layers)) {
        if (const auto& [other, unplaced] = layers[index]; depends_on(layers, name, other)) {
            const Layer layer = placed_by_neighbours(unplaced, frame, bounds_of);
            bounds[other] =
                LayerPainter(layer, frame, scene_size).bounds(layer, content_at(layer, {0}), std::nullopt);
        }
    }
    return placed_by_neighbours(layers[index_named(layers, name)].second, frame, bounds_of);
}

} // namespace seedreel
