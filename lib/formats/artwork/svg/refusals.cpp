#include "formats/artwork/svg/refusals.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

namespace seedreel::svg {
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
