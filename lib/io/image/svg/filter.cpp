#include "io/image/svg/filter.hpp"

#include <fmt/format.h>

#include <array>
#include <set>

namespace seedreel::svg {
namespace {

constexpr std::string_view filter_primitives = "feBlend feColorMatrix feComponentTransfer feComposite "
                                               "feConvolveMatrix feDiffuseLighting feDisplacementMap "
                                               "feDropShadow feFlood feGaussianBlur feImage feMerge "
                                               "feMorphology feOffset feSpecularLighting feTile feTurbulence";
constexpr std::string_view primitive_parts =
    "feFuncR feFuncG feFuncB feFuncA feMergeNode feDistantLight fePointLight feSpotLight";

/// Replaces <feDropShadow> by the primitives that define it. Their results have names that start with
/// `prefix`.
void expand_drop_shadow(Element shadow, const std::string& prefix) {
    const auto value_of = [shadow](const char* name) { return shadow.attribute(name).as_string("2"); };
    const auto add = [&](const char* tag, const std::map<std::string, std::string>& attributes) {
        const Element step = shadow.parent().insert_child_before(tag, shadow);
        set_attribute(step, "style", shadow.attribute("style").value());
        for (const auto& [name, value] : attributes) {
            set_attribute(step, name.c_str(), value);
        }
        return step;
    };
    Element input = add("feOffset", {{"result", prefix + "input"}});
    input.append_copy(shadow.attribute("in"));
    add("feGaussianBlur", {{"stdDeviation", value_of("stdDeviation")}});
    add("feOffset", {{"dx", value_of("dx")}, {"dy", value_of("dy")}, {"result", prefix + "shape"}});
    add("feFlood", {});
    add("feComposite", {{"in2", prefix + "shape"}, {"operator", "in"}, {"result", prefix + "shadow"}});
    Element merged = add("feComposite", {{"in", prefix + "input"}, {"in2", prefix + "shadow"}});
    for (const char* name : {"x", "y", "width", "height", "result"}) {
        merged.append_copy(shadow.attribute(name));
    }
    shadow.parent().remove_child(shadow);
}

/// Changes a blur's or a morphology's pair of radii so that librsvg draws it rightly under a rotation, or
/// throws an InputError if no pair would do and the error would show. librsvg transforms the pair as if it
/// were a vector, so it would blur more along one axis than along the other.
void correct_for_rotation(Element primitive, const char* attribute, const Placement& placement) {
    const auto numbers = numbers_in(primitive.attribute(attribute).value());
    const auto inverse = placement.transform.inverse();
    if (!numbers || numbers->empty() || !inverse) {
        return;
    }
    const Vec2 first = placement.transform.x_axis * numbers->front();
    const Vec2 second = placement.transform.y_axis * numbers->back();
    const Vec2 wanted{length(Vec2{first.x, second.x}), length(Vec2{first.y, second.y})};
    const Vec2 drawn{std::abs(first.x + second.x), std::abs(first.y + second.y)};
    const double picture = length(placement.picture.size);
    const bool is_noticeable = length(wanted) >= 0.01 * picture;
    const bool is_slanted =
        std::abs(first.x * first.y + second.x * second.y) > 0.7 * wanted.x * wanted.y + 1e-9;
    if (!is_slanted && length(drawn - wanted) <= std::max(0.1 * length(wanted), 0.002 * picture)) {
        return;
    }
    for (const Vec2 target : {wanted, Vec2{wanted.x, -wanted.y}}) {
        if (const Vec2 radii = inverse->of_vector(target); !is_slanted && radii.x * radii.y >= 0) {
            set_attribute(primitive, attribute, fmt::format("{} {}", std::abs(radii.x), std::abs(radii.y)));
            return;
        }
    }
    if (is_noticeable) {
        refuse_feature(fmt::format("<{}> that is stretched along a slanting line", primitive.name()));
    }
}

/// Adds a primitive that multiplies red, green and blue by `slope`, and adds `intercept`.
void add_linear_transfer(double slope, double intercept, Element filter) {
    set_attribute(filter.append_child("feColorMatrix"), "values",
                  fmt::format("{0} 0 0 0 {1} 0 {0} 0 0 {1} 0 0 {0} 0 {1} 0 0 0 1 0", slope, intercept));
}

void add_sepia(double amount, Element filter) {
    constexpr std::array<Vec3, 3> sepia{
        {{0.393, 0.769, 0.189}, {0.349, 0.686, 0.168}, {0.272, 0.534, 0.131}}};
    constexpr std::array<Vec3, 3> identity{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    std::string values;
    for (std::size_t i = 0; i < sepia.size(); ++i) {
        const Vec3 row = mix(identity[i], sepia[i], amount);
        values += fmt::format("{} {} {} 0 0 ", row.x, row.y, row.z);
    }
    set_attribute(filter.append_child("feColorMatrix"), "values", values + "0 0 0 1 0");
}

void add_blur_or_shadow(const FunctionCall& call, const Style& style, Element filter) {
    std::string color = style["color"];
    std::vector<std::string> lengths;
    for (const std::string_view token : tokens_of(call.arguments)) {
        if (token.starts_with('#')) {
            color = token;
        } else {
            lengths.push_back(fmt::format("{}", read_length(token, 0, style.font_size()).value_or(0)));
        }
    }
    lengths.resize(3, "0");
    if (call.name == "blur") {
        set_attribute(filter.append_child("feGaussianBlur"), "stdDeviation", lengths[0]);
        return;
    }
    const Element shadow = filter.append_child("feDropShadow");
    set_attribute(shadow, "dx", lengths[0]);
    set_attribute(shadow, "dy", lengths[1]);
    set_attribute(shadow, "stdDeviation", lengths[2]);
    set_attribute(shadow, "style", "flood-color:" + color);
    expand_drop_shadow(shadow, "");
}

/// Whether a written filter paints all of its region, as a flood does, and not only near the element.
bool fills_its_region(Element filter) {
    std::map<std::string, bool> fills{{"", false}};
    for (const Element primitive : filter.children()) {
        const std::string_view tag = primitive.name();
        const std::string_view mode = primitive.attribute("operator").value();
        const bool first = fills[primitive.attribute("in").value()];
        const bool second = !primitive.attribute("in2").empty() && fills[primitive.attribute("in2").value()];
        bool result = first || second;
        if (is_among(tag, "feFlood feTurbulence feDiffuseLighting")) {
            result = std::string_view(primitive.attribute("style").value()).find("flood-opacity:0;") ==
                     std::string_view::npos;
        } else if (tag == "feMerge") {
            result = !primitive.find_child([&](Element node) { return fills[node.attribute("in").value()]; })
                          .empty();
        } else if (is_among(mode, "in atop arithmetic")) {
            result = second && (first || mode == "atop");
        } else if (mode == "out" || tag == "feDisplacementMap") {
            result = first;
        }
        fills[""] = fills[primitive.attribute("result").value()] = result;
    }
    return fills[""];
}

/// Refuses a colour matrix that has the wrong number of values. Versions of librsvg differ in what they draw
/// for one.
void require_whole_matrix(Element primitive) {
    const auto values = numbers_in(primitive.attribute("values").value());
    if (primitive.attribute("type").as_string("matrix") == std::string_view("matrix") &&
        !primitive.attribute("values").empty() && (!values || values->size() != 20)) {
        refuse_feature("an <feColorMatrix> that does not have 20 values");
    }
}

class FilterWriter {
public:
    FilterWriter(const StyleLookup& style_of, EmbeddedImages& images)
        : style_of_(style_of), images_(images) {}

    void add(Element primitive, Element filter) {
        const std::string_view tag = tag_of(primitive);
        const Element copy = copied(primitive, filter);
        for (const Element part : primitive.children()) {
            if (is_among(tag_of(part), primitive_parts)) {
                copied(part, copy);
            }
        }
        results_.emplace(primitive.attribute("result").value());
        if (tag == "feDropShadow") {
            expand_drop_shadow(copy, fmt::format("seedreel-{}-", ++shadows_));
        } else if (tag == "feImage") {
            if (link_of(primitive).starts_with('#')) {
                refuse_feature("<feImage> of another element");
            }
            set_attribute(copy, "href", images_.read(link_of(primitive)).url);
        } else if (tag == "feColorMatrix") {
            require_whole_matrix(copy);
        } else if (copy.attribute("operator").value() == std::string_view("lighter")) {
            for (const auto& [name, value] :
                 {std::pair{"operator", "arithmetic"}, {"k1", "0"}, {"k2", "1"}, {"k3", "1"}, {"k4", "0"}}) {
                set_attribute(copy, name, value);
            }
        }
    }

private:
    Element copied(Element source, Element parent) {
        const Style& style = style_of_(source);
        style.require_supported();
        Element copy = parent.append_child(std::string(tag_of(source)).c_str());
        copy_attributes(source, style, copy);
        set_attribute(
            copy, "style",
            style.declarations("color-interpolation-filters flood-color flood-opacity lighting-color"));
        for (const char* name : {"in", "in2"}) {
            const std::string input = copy.attribute(name).value();
            if (is_among(input, "FillPaint StrokePaint")) {
                refuse_feature("the filter input " + input);
            }
            // A browser takes the last result for any input that it does not know, such as BackgroundImage.
            if (input.empty() || !results_.contains(input)) {
                copy.remove_attribute(name);
            }
        }
        return copy;
    }

    const StyleLookup& style_of_;
    EmbeddedImages& images_;
    std::set<std::string> results_{"SourceGraphic", "SourceAlpha"};
    int shadows_ = 0;
};

} // namespace

void write_filter(Element filter, const StyleLookup& style_of, EmbeddedImages& images,
                  const Placement& placement, Element output) {
    copy_attributes(filter, style_of(filter), output);
    FilterWriter writer(style_of, images);
    for (const Element primitive : filter.children()) {
        if (is_among(tag_of(primitive), filter_primitives)) {
            writer.add(primitive, output);
        }
    }
    // librsvg makes a filter's region upright in the frame, where a browser turns it with the element.
    if (placement.transform.is_slanted() && fills_its_region(output)) {
        refuse_feature("a filter that fills its region, as <feFlood> does, on a rotated element");
    }
    const Vec2 axis = normalized(placement.transform.x_axis);
    const bool is_in_user_space =
        output.attribute("primitiveUnits").value() != std::string_view("objectBoundingBox");
    for (const Element primitive : output.children()) {
        const std::string_view tag = primitive.name();
        if (is_in_user_space && is_among(tag, "feGaussianBlur feMorphology")) {
            correct_for_rotation(primitive, tag == "feMorphology" ? "radius" : "stdDeviation", placement);
        } else if (std::abs(axis.y) > 0.01 && is_among(tag, "feTile feImage")) {
            refuse_feature(fmt::format("<{}> on a rotated element", tag));
        }
    }
}

void write_filter_function(const FunctionCall& call, const Style& style, const Placement& placement,
                           Element output) {
    cover_picture(output, "filterUnits", placement);
    set_attribute(output, "color-interpolation-filters", "sRGB");
    if (is_among(call.name, "blur drop-shadow")) {
        add_blur_or_shadow(call, style, output);
        correct_for_rotation(output.child("feGaussianBlur"), "stdDeviation", placement);
        return;
    }
    const auto given = evaluate(call.arguments, [](double number, const std::string& unit) {
        return unit == "%" ? number / 100 : degrees_in(number, unit);
    });
    const double amount = given.value_or(call.name == "hue-rotate" ? 0 : 1);
    if (call.name == "sepia") {
        add_sepia(saturate(amount), output);
    } else if (call.name == "invert") {
        add_linear_transfer(1 - 2 * saturate(amount), saturate(amount), output);
    } else if (is_among(call.name, "brightness contrast")) {
        add_linear_transfer(amount, call.name == "contrast" ? (1 - amount) / 2 : 0, output);
    } else {
        const Element matrix = output.append_child("feColorMatrix");
        set_attribute(matrix, "type", call.name == "hue-rotate" ? "hueRotate" : "saturate");
        set_attribute(matrix, "values",
                      fmt::format("{}", call.name == "grayscale" ? 1 - saturate(amount) : amount));
    }
}

} // namespace seedreel::svg
