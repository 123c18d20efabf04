#include "io/image/svg/geometry.hpp"

#include "core/base/text.hpp"
#include "io/image/svg/css_syntax.hpp"

#include <fmt/format.h>

namespace seedreel::svg {
namespace {

Vec2 direction_of(double degrees) { return direction(std::fmod(degrees, 360) / 360); }

double tangent_of(double degrees) {
    // Other programs compute a huge number for a right angle, and files depend on that.
    const Vec2 unit = direction_of(degrees);
    return unit.y / (unit.x != 0 ? unit.x : 6e-17);
}

/// Returns the transform for one function of a transform list, or nothing if it is invalid. `name` is in
/// lower case, and `values` are in user units and degrees.
std::optional<Transform> transform_function(const std::string& name, std::vector<double> values) {
    const std::size_t count = values.size();
    values.resize(std::max<std::size_t>(count, 3));
    const Vec2 pair{values[0], values[1]};
    if (name == "matrix" && count == 6) {
        return Transform{pair, {values[2], values[3]}, {values[4], values[5]}};
    }
    if (name == "rotate" && (count == 1 || count == 3)) {
        const Vec2 centre{values[1], values[2]};
        const Vec2 axis = direction_of(values[0]);
        return Transform{axis, perpendicular(axis), centre} * Transform::translation(centre * -1);
    }
    const bool is_along_y = name.ends_with('y');
    const bool has_one_axis = is_along_y || name.ends_with('x');
    if (count == 0 || count > (has_one_axis ? 1U : 2U)) {
        return std::nullopt;
    }
    const std::string family = name.substr(0, name.size() - (has_one_axis ? 1 : 0));
    Vec2 amounts = pair;
    if (family == "scale" && count == 1) {
        amounts.y = has_one_axis ? 1 : pair.x;
    }
    amounts = is_along_y ? Vec2{amounts.y, amounts.x} : amounts;
    if (family == "skew") {
        return Transform{{1, tangent_of(amounts.y)}, {tangent_of(amounts.x), 1}, {}};
    }
    if (family == "scale") {
        return Transform::scaling(amounts);
    }
    return family == "translate" ? std::optional(Transform::translation(amounts)) : std::nullopt;
}

std::optional<double> css_transform_argument(const std::string& function, std::string_view text, double whole,
                                             double font_size) {
    if (function.starts_with("translate")) {
        return read_length(text, whole, font_size);
    }
    if (function.starts_with("rotate") || function.starts_with("skew")) {
        // CSS needs a unit on any angle but 0.
        const auto plain = numbers_in(text);
        return plain && plain != std::vector{0.0} ? std::nullopt : evaluate(text, degrees_in);
    }
    return evaluate(text, [](double number, const std::string& unit) {
        return unit.empty() || unit == "%" ? std::optional(unit.empty() ? number : number / 100)
                                           : std::nullopt;
    });
}

std::optional<Transform> css_transform_function(FunctionCall call, Vec2 box, double font_size) {
    Tokens arguments = split_unnested(call.arguments, ',');
    // With no perspective, a move or a stretch in depth changes nothing.
    if (call.name == "translatez" || call.name == "scalez") {
        return Transform();
    }
    if (is_among(call.name, "translate3d scale3d rotatez")) {
        call.name.resize(call.name.size() - (call.name == "rotatez" ? 1 : 2));
        arguments.resize(call.name == "rotate" ? 1 : 2);
    } else if (is_among(call.name, "matrix3d rotate3d rotatex rotatey perspective")) {
        refuse_feature(fmt::format("the 3D transform {}()", call.name));
    }
    std::vector<double> values;
    for (const std::string_view argument : arguments) {
        const bool is_vertical = !values.empty() || call.name.ends_with('y');
        const auto value =
            css_transform_argument(call.name, argument, is_vertical ? box.y : box.x, font_size);
        if (!value) {
            return std::nullopt;
        }
        values.push_back(*value);
    }
    return call.name == "rotate" && values.size() > 1 ? std::nullopt : transform_function(call.name, values);
}

} // namespace

std::optional<double> read_length(std::string_view text, double whole, double font_size) {
    return evaluate(text, [=](double number, const std::string& unit) -> std::optional<double> {
        static const std::map<std::string_view, double> pixels{
            {"", 1},          {"px", 1},       {"in", 96}, {"cm", 96 / 2.54},         {"mm", 96 / 25.4},
            {"q", 24 / 25.4}, {"pt", 4.0 / 3}, {"pc", 16}, {"rem", initial_font_size}};
        if (is_among(unit, "ex ch cap ic lh rlh vw vh vmin vmax vi vb svw svh lvw lvh dvw dvh cqw cqh")) {
            refuse_feature("the unit " + unit);
        }
        if (unit == "em" && std::isnan(font_size)) {
            refuse_feature("the unit em with a font size that is not a length");
        }
        if (unit == "%" || unit == "em") {
            return number * (unit == "em" ? font_size : whole / 100);
        }
        const auto found = pixels.find(unit);
        return found != pixels.end() ? std::optional(number * found->second) : std::nullopt;
    });
}

std::optional<std::string> plain_length(std::string_view text, double font_size) {
    const auto length = read_length(text, 100, font_size);
    if (!length) {
        return std::nullopt;
    }
    std::string lower = lowered(trimmed(text));
    std::string_view unit = lower;
    if (take_number(unit) && (unit.empty() || is_among(unit, "px % in cm mm pt pc"))) {
        return lower;
    }
    if (lower.find('%') != std::string::npos) {
        refuse_feature("calc() with a percentage");
    }
    return fmt::format("{}", *length);
}

double length_of(Element element, const char* attribute, double whole, double otherwise) {
    return read_length(element.attribute(attribute).value(), whole).value_or(otherwise);
}

std::optional<Bounds> view_box_of(Element element) {
    const auto numbers = numbers_in(element.attribute("viewBox").value()).value_or(std::vector<double>());
    if (numbers.size() != 4 || std::min(numbers[2], numbers[3]) < 0) {
        return std::nullopt;
    }
    return Bounds{{numbers[0], numbers[1]}, {numbers[2], numbers[3]}};
}

Bounds Transform::of_bounds(Bounds bounds) const {
    const Vec2 size{std::abs(x_axis.x) * bounds.size.x + std::abs(y_axis.x) * bounds.size.y,
                    std::abs(x_axis.y) * bounds.size.x + std::abs(y_axis.y) * bounds.size.y};
    return {of_point(bounds.corner + bounds.size * 0.5) - size * 0.5, size};
}

std::optional<Transform> Transform::inverse() const {
    const double determinant = cross(x_axis, y_axis);
    if (!std::isnormal(determinant)) {
        return std::nullopt;
    }
    return Transform{Vec2{y_axis.y, -x_axis.y} * (1 / determinant),
                     Vec2{-y_axis.x, x_axis.x} * (1 / determinant),
                     {}} *
           translation(origin * -1);
}

std::string Transform::text() const {
    return fmt::format("matrix({} {} {} {} {} {})", x_axis.x, x_axis.y, y_axis.x, y_axis.y, origin.x,
                       origin.y);
}

std::optional<Transform> read_transform_attribute(std::string_view text) {
    Transform total;
    for (text = trimmed(text); !text.empty();) {
        const std::size_t open = text.find('(');
        const std::size_t close = text.find(')');
        const std::string_view name = trimmed(text.substr(0, open));
        if (close == std::string_view::npos || close < open ||
            !is_among(name, "matrix translate scale rotate skewX skewY")) {
            return std::nullopt;
        }
        const auto values = numbers_in(text.substr(open + 1, close - open - 1));
        const auto step = values ? transform_function(lowered(name), *values) : std::nullopt;
        if (!step) {
            return std::nullopt;
        }
        total = total * *step;
        text = trimmed(text.substr(close + 1));
        text = trimmed(text.substr(text.size() > 1 && text.starts_with(',') ? 1 : 0));
    }
    return total;
}

std::optional<Transform> read_css_transform(std::string_view text, Vec2 box, double font_size) {
    Transform total;
    if (lowered(text) == "none") {
        return total;
    }
    for (const std::string_view token : tokens_of(text)) {
        const auto step = css_transform_function(function_in(token), box, font_size);
        if (!step) {
            return std::nullopt;
        }
        total = total * *step;
    }
    return total;
}

std::optional<Vec2> read_transform_origin(std::string_view text, Vec2 box, double font_size) {
    const std::string lower = lowered(text);
    Tokens parts = tokens_of(lower);
    if (parts.empty() || parts.size() > 3) {
        return std::nullopt;
    }
    parts.resize(2, "center");
    if (is_among(parts[0], "top bottom") || is_among(parts[1], "left right")) {
        std::swap(parts[0], parts[1]);
    }
    const auto coordinate = [font_size](std::string_view part, std::string_view start, std::string_view end,
                                        double whole) {
        if (part == start || part == end) {
            return std::optional(part == end ? whole : 0);
        }
        return read_length(part == "center" ? "50%" : part, whole, font_size);
    };
    const auto x = coordinate(parts[0], "left", "right", box.x);
    const auto y = coordinate(parts[1], "top", "bottom", box.y);
    return x && y ? std::optional(Vec2{*x, *y}) : std::nullopt;
}

void cover_picture(Element element, const char* units, const Placement& placement) {
    const Bounds visible = placement.visible_area();
    const Bounds region = visible.grown(std::max(visible.size.x, visible.size.y));
    set_attribute(element, units, "userSpaceOnUse");
    element.append_attribute("x") = region.corner.x;
    element.append_attribute("y") = region.corner.y;
    element.append_attribute("width") = region.size.x;
    element.append_attribute("height") = region.size.y;
}

} // namespace seedreel::svg
