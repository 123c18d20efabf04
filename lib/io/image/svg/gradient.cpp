#include "io/image/svg/gradient.hpp"

#include "io/image/svg/css_color.hpp"

#include <fmt/format.h>

namespace seedreel::svg {
namespace {

/// A gradient is degenerate if the painted area reaches more than this many of its lengths away from it.
constexpr double most_gradient_lengths = 1e4;

struct GradientGeometry {
    GradientGeometry(Element gradient, const Placement& placement)
        : is_linear(tag_of(gradient) == "linearGradient") {
        const bool is_in_user_space =
            gradient.attribute("gradientUnits").value() == std::string_view("userSpaceOnUse");
        const Vec2 whole = is_in_user_space ? placement.viewport : Vec2{1, 1};
        area = is_in_user_space ? placement.visible_area() : Bounds{{}, whole};
        from_area = read_transform_attribute(gradient.attribute("gradientTransform").value())
                        .value_or(Transform())
                        .inverse();
        if (is_linear) {
            start = {length_of(gradient, "x1", whole.x), length_of(gradient, "y1", whole.y)};
            extent =
                Vec2{length_of(gradient, "x2", whole.x, whole.x), length_of(gradient, "y2", whole.y)} - start;
        } else {
            start = {length_of(gradient, "cx", whole.x, whole.x / 2),
                     length_of(gradient, "cy", whole.y, whole.y / 2)};
            extent = {length_of(gradient, "r", whole.x, whole.x / 2), 0};
        }
    }

    bool is_linear;
    /// The area that the gradient may have to paint, in the coordinates that its gradientUnits select.
    Bounds area;
    std::optional<Transform> from_area;
    /// The start point of a linear gradient, or the centre of a radial one.
    Vec2 start;
    /// The vector from a linear gradient's start to its end, or (radius, 0) for a radial gradient.
    Vec2 extent;
};

void keep_one_stop(Element gradient, Element stop) {
    const Element kept = gradient.append_copy(stop);
    while (gradient.first_child() != kept) {
        gradient.remove_child(gradient.first_child());
    }
}

struct GradientStop {
    double offset = 0;
    /// The stop's colour, in the text form that `Style` computes.
    std::string color;
    std::string opacity;
};

void add_stop(const GradientStop& stop, Element gradient) {
    const Element output = gradient.append_child("stop");
    set_attribute(output, "offset", fmt::format("{}", stop.offset));
    set_attribute(output, "stop-color", hex_color(stop.color, "").value_or(""));
    set_attribute(output, "stop-opacity", stop.opacity);
}

/// Adds stops between two stops to approximate interpolation in Oklab, since librsvg interpolates only in
/// sRGB. Alpha is interpolated separately.
void add_stops_between(const GradientStop& from, const GradientStop& to, Element gradient) {
    const auto alpha_of = [](const GradientStop& stop) {
        const std::string hex = hex_color(stop.color, "").value_or("00");
        return std::stoi(hex.substr(hex.size() - 2), nullptr, 16) / 255.0 *
               read_length(stop.opacity, 1).value_or(1);
    };
    constexpr int steps = 32;
    for (int step = 1; step < steps && from.offset < to.offset; ++step) {
        const double t = static_cast<double>(step) / steps;
        add_stop({mix(from.offset, to.offset, t),
                  fmt::format("color-mix(in oklab, rgb(from {} r g b / 1), rgb(from {} r g b / 1) {}%)",
                              from.color, to.color, 100 * t),
                  fmt::format("{}", mix(alpha_of(from), alpha_of(to), t))},
                 gradient);
    }
}

std::vector<GradientStop> stops_of(Element gradient, const StyleLookup& style_of) {
    std::vector<GradientStop> stops;
    for (const Element stop : gradient.children()) {
        if (tag_of(stop) == "stop") {
            const Style& style = style_of(stop);
            style.require_supported();
            const double least = stops.empty() ? 0 : stops.back().offset;
            stops.push_back({std::clamp(length_of(stop, "offset", 1), least, 1.0), style.color("stop-color"),
                             style["stop-opacity"]});
        }
    }
    return stops;
}

} // namespace

void write_gradient(std::span<const Element> chain, const StyleLookup& style_of, Element output) {
    const Style& style = style_of(chain.front());
    if (style["color-interpolation"] == "linearrgb" || !style.is_initial("transform")) {
        refuse_feature(style.is_initial("transform") ? "color-interpolation: linearRGB"
                                                     : "a CSS transform on a gradient");
    }
    std::vector<GradientStop> stops;
    for (const Element gradient : chain) {
        copy_attributes(gradient, style_of(gradient), output);
        if (stops.empty()) {
            stops = stops_of(gradient, style_of);
        }
    }
    const bool mixes_in_oklab = !std::ranges::all_of(stops, is_legacy_color, &GradientStop::color);
    if (constexpr std::size_t most = 1000; mixes_in_oklab && stops.size() > most) {
        refuse_feature(fmt::format("a gradient in Oklab with over {} stops", most));
    }
    for (std::size_t i = 0; i < stops.size(); ++i) {
        if (mixes_in_oklab && i > 0) {
            add_stops_between(stops[i - 1], stops[i], output);
        }
        add_stop(stops[i], output);
    }
}

bool is_degenerate_gradient(Element gradient, const Placement& placement) {
    const GradientGeometry geometry(gradient, placement);
    if (!geometry.from_area || gradient.first_child().empty()) {
        return false;
    }
    const Bounds reached = geometry.from_area->of_bounds(geometry.area);
    const double farthest = length(reached.corner - geometry.start) + length(reached.size);
    return farthest > most_gradient_lengths * length(geometry.extent);
}

void simplify_degenerate_gradient(Element gradient, const Placement& placement) {
    const GradientGeometry geometry(gradient, placement);
    const bool has_length = geometry.extent != Vec2();
    if (has_length && is_among(gradient.attribute("spreadMethod").value(), "reflect repeat")) {
        refuse_feature("a repeating gradient with an extreme gradientTransform");
    }
    for (const char* name :
         {"gradientTransform", "x1", "y1", "x2", "y2", "cx", "cy", "r", "fx", "fy", "fr"}) {
        gradient.remove_attribute(name);
    }
    if (!geometry.is_linear || !has_length) {
        keep_one_stop(gradient, gradient.last_child());
        return;
    }
    // The offset along the gradient is a linear function of the painted point.
    const Vec2 along = geometry.extent * (1 / dot(geometry.extent, geometry.extent));
    const Vec2 slope{dot(geometry.from_area->x_axis, along), dot(geometry.from_area->y_axis, along)};
    const Vec2 middle = geometry.area.corner + geometry.area.size * 0.5;
    const double offset = dot(geometry.from_area->of_point(middle) - geometry.start, along);
    const double reach = length(slope) * length(geometry.area.size);
    if (offset + reach <= 0 || offset - reach >= 1 || reach == 0) {
        keep_one_stop(gradient, offset <= 0 ? gradient.first_child() : gradient.last_child());
        return;
    }
    const Vec2 start = middle - slope * (offset / dot(slope, slope));
    const Vec2 end = start + normalized(slope) * std::max(1 / length(slope),
                                                          length(geometry.area.size) / most_gradient_lengths);
    gradient.append_attribute("x1") = start.x;
    gradient.append_attribute("y1") = start.y;
    gradient.append_attribute("x2") = end.x;
    gradient.append_attribute("y2") = end.y;
}

} // namespace seedreel::svg
