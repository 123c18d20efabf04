#include "io/image/svg/attributes.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace seedreel::svg {
namespace {

bool is_aspect_ratio(std::string_view value) {
    const Tokens parts = tokens_of(value);
    return !parts.empty() &&
           is_among(
               parts[0],
               "none xMinYMin xMidYMin xMaxYMin xMinYMid xMidYMid xMaxYMid xMinYMax xMidYMax xMaxYMax") &&
           (parts.size() == 1 || (parts.size() == 2 && is_among(parts[1], "meet slice")));
}

std::optional<std::string> valid_value(Element source, std::string_view name, const std::string& value,
                                       const Style& style) {
    const auto if_valid = [&value](bool is_valid) { return is_valid ? std::optional(value) : std::nullopt; };
    if (is_among(name, "x y x1 y1 x2 y2 cx cy r rx ry fx fy fr width height refX refY markerWidth "
                       "markerHeight offset")) {
        return plain_length(style.substituted(value).value_or(""), style.font_size());
    }
    if (name.ends_with("Transform")) {
        return if_valid(read_transform_attribute(value).has_value());
    }
    if (name == "viewBox" || name == "preserveAspectRatio") {
        return if_valid(name == "viewBox" ? view_box_of(source).has_value() : is_aspect_ratio(value));
    }
    if (name.ends_with("Units") || name == "spreadMethod") {
        return if_valid(is_among(value, "userSpaceOnUse objectBoundingBox strokeWidth pad reflect repeat"));
    }
    if (name == "stdDeviation" && trimmed(value).starts_with('-')) {
        return std::nullopt;
    }
    if (auto numbers = name == "points" ? numbers_in(value) : std::nullopt;
        numbers && numbers->size() % 2 == 1) {
        numbers->pop_back();
        return fmt::format("{}", fmt::join(*numbers, " "));
    }
    return value;
}

/// Returns a shape's bounding box without its stroke, or nothing unless it is a rect, image, circle or
/// ellipse.
std::optional<Bounds> fill_box_of(std::string_view tag, Element shape, Vec2 viewport) {
    const auto pair = [&](const char* x, const char* y) {
        return Vec2{length_of(shape, x, viewport.x), length_of(shape, y, viewport.y)};
    };
    if (is_among(tag, "rect image")) {
        return Bounds{pair("x", "y"), pair("width", "height")};
    }
    if (is_among(tag, "circle ellipse")) {
        const Vec2 radii = tag == "circle" ? pair("r", "r") : pair("rx", "ry");
        return Bounds{pair("cx", "cy") - radii, radii * 2};
    }
    return std::nullopt;
}

} // namespace

void copy_attributes(Element source, const Style& style, Element output) {
    for (const pugi::xml_attribute attribute : source.attributes()) {
        const std::string_view name = attribute.name();
        if (name.find_first_of(":-") != std::string_view::npos || is_presentation_attribute(name) ||
            is_among(name, "id class style href path xmlns transform systemLanguage requiredFeatures "
                           "requiredExtensions") ||
            !output.attribute(attribute.name()).empty()) {
            continue;
        }
        if (const auto value = valid_value(source, name, attribute.value(), style)) {
            output.append_attribute(attribute.name()) = value->c_str();
        }
    }
}

void apply_css_geometry(std::string_view tag, const Style& style, Element output) {
    for (const char* name : {"x", "y", "width", "height", "cx", "cy", "r", "rx", "ry"}) {
        if (!style.is_initial(name) && is_among(tag, "rect circle ellipse image")) {
            set_attribute(output, name, style[name]);
        }
    }
    if (!style.is_initial("d") && tag == "path") {
        set_attribute(output, "d", std::string(unquoted(function_in(style["d"]).arguments)));
    }
}

std::string transform_of(Element source, const Style& style, Element output, Vec2 viewport) {
    const bool is_css = !style.is_initial("transform");
    const std::string text = is_css ? style["transform"] : source.attribute("transform").value();
    const auto read = [&](Vec2 box) {
        return is_css ? read_css_transform(text, box, style.font_size()) : read_transform_attribute(text);
    };
    const Transform plain = read(viewport).value_or(Transform());
    const bool is_fixed_move =
        plain == Transform::translation(plain.origin) && text.find('%') == std::string::npos;
    if (is_fixed_move || (style.is_initial("transform-origin") && style.is_initial("transform-box"))) {
        if (plain == Transform()) {
            return "";
        }
        return is_css ? plain.text() : text;
    }
    Bounds box{{}, viewport};
    if (!style.is_initial("transform-box")) {
        const auto fill_box = fill_box_of(tag_of(source), output, viewport);
        if (!fill_box ||
            (is_among(style["transform-box"], "stroke-box border-box") && style["stroke"] != "none")) {
            refuse_feature(fmt::format("transform-origin with transform-box: {} on <{}>",
                                       style["transform-box"], tag_of(source)));
        }
        box = *fill_box;
    }
    const Vec2 origin =
        box.corner +
        read_transform_origin(style["transform-origin"], box.size, style.font_size()).value_or(Vec2());
    return (Transform::translation(origin) * read(box.size).value_or(Transform()) *
            Transform::translation(origin * -1))
        .text();
}

bool meets_conditions(Element element) {
    const pugi::xml_attribute languages = element.attribute("systemLanguage");
    const pugi::xml_attribute extensions = element.attribute("requiredExtensions");
    const auto is_english = [](std::string_view language) {
        return lowered(language.substr(0, language.find('-'))) == "en";
    };
    return (languages.empty() || std::ranges::any_of(split_unnested(languages.value(), ','), is_english)) &&
           (extensions.empty() ||
            is_among(trimmed(extensions.value()),
                     "http://www.w3.org/1999/xhtml http://www.w3.org/1998/Math/MathML"));
}

namespace {

/// Whether a path has a subpath that goes nowhere, such as "M1 1z", "M1 1h0" or "M1 1L1 1".
bool has_empty_subpath(std::string_view path) {
    for (std::size_t start = 0; (start = path.find_first_of("Mm", start)) != std::string_view::npos;) {
        ++start;
        const std::string_view subpath = path.substr(start, path.find_first_of("Mm", start) - start);
        const std::size_t command = subpath.find_first_of("LlHhVvZz");
        const auto first = numbers_in(subpath.substr(0, command));
        if (command == std::string_view::npos || !first || first->size() != 2) {
            continue;
        }
        const auto rest = numbers_in(replaced(lowered(subpath.substr(command + 1)), "z", ""));
        const std::map<char, std::vector<double>> unmoved{{'L', *first},
                                                          {'H', {first->front()}},
                                                          {'V', {first->back()}},
                                                          {'l', {0, 0}},
                                                          {'h', {0}},
                                                          {'v', {0}},
                                                          {'Z', {}},
                                                          {'z', {}}};
        if (rest == unmoved.at(subpath[command])) {
            return true;
        }
    }
    return false;
}

} // namespace

void check_root(Element root, const Style& style) {
    style.require_supported();
    const auto transform = style.is_initial("transform")
                               ? read_transform_attribute(root.attribute("transform").value())
                               : read_css_transform(style["transform"], {1, 1}, style.font_size());
    if (transform.value_or(Transform()) != Transform()) {
        refuse_feature("a transform on the outer <svg>");
    }
}

void check_stroke(Element shape, const Style& style) {
    if (!style.is_initial("vector-effect")) {
        refuse_feature("vector-effect: non-scaling-stroke");
    }
    if (!shape.attribute("pathLength").empty() && !style.is_initial("stroke-dasharray")) {
        refuse_feature("pathLength with stroke-dasharray");
    }
    if (style["stroke-linecap"] != "square") {
        return;
    }
    const bool is_empty_line = tag_of(shape) == "line" &&
                               length_of(shape, "x1", 1) == length_of(shape, "x2", 1) &&
                               length_of(shape, "y1", 1) == length_of(shape, "y2", 1);
    if (is_empty_line || has_empty_subpath(shape.attribute("d").value())) {
        refuse_feature("stroke-linecap: square on a line of no length");
    }
}

void check_image(const Style& style) {
    if (is_among(style["image-rendering"], "pixelated crisp-edges")) {
        refuse_feature("image-rendering: " + style["image-rendering"]);
    }
}

void check_foreign_object(Element object) {
    if (!object.first_child().empty()) {
        refuse_feature("<foreignObject>");
    }
}

void check_text(Element text, const Style& style, Element instance_root, bool is_in_clip, StyleSheet& sheet) {
    const bool is_painted = is_in_clip || (style["fill"] != "none" && style["fill-opacity"] != "0") ||
                            (style["stroke"] != "none" && style["stroke-opacity"] != "0");
    for (const pugi::xml_node child : text.children()) {
        if (child.type() != pugi::node_element) {
            if (is_painted && style["visibility"] == "visible" && !trimmed(child.value()).empty()) {
                throw InputError("this SVG has <text>, whose fonts differ between machines; convert the text "
                                 "to outlines, as "
                                 "with Inkscape's Path > Object to Path");
            }
        } else if (is_among(tag_of(child), "tspan textPath a flowPara flowSpan flowDiv")) {
            if (const Style inner(child, instance_root, style, sheet); inner["display"] != "none") {
                check_text(child, inner, instance_root, is_in_clip, sheet);
            }
        }
    }
}

} // namespace seedreel::svg
