#include "io/image/svg/style.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "io/image/svg/css_color.hpp"

#include <fmt/format.h>

#include <array>
#include <set>

namespace seedreel::svg {
namespace {

enum class Syntax : std::uint8_t {
    keyword,
    paint,
    color,
    stop_color,
    opacity,
    number,
    length,
    size,
    dashes,
    link,
    filter,
    transform,
    origin,
    any
};

struct Property {
    std::string_view name;
    Syntax syntax;
    bool is_inherited;
    std::string_view initial;
    /// The valid keywords, if the syntax is a keyword.
    std::string_view keywords = {}; // NOLINT(readability-redundant-member-init): may be left out of literals
};

/// The properties from this index on have no presentation attribute, or one that is read elsewhere.
constexpr std::size_t first_css_only_property = 37;

constexpr auto properties = std::to_array<Property>({
    {"color", Syntax::color, true, "#000000ff"},
    {"fill", Syntax::paint, true, "#000000ff"},
    {"fill-opacity", Syntax::opacity, true, "1"},
    {"fill-rule", Syntax::keyword, true, "nonzero", "nonzero evenodd"},
    {"stroke", Syntax::paint, true, "none"},
    {"stroke-opacity", Syntax::opacity, true, "1"},
    {"stroke-width", Syntax::size, true, "1"},
    {"stroke-linecap", Syntax::keyword, true, "butt", "butt round square"},
    {"stroke-linejoin", Syntax::keyword, true, "miter", "miter round bevel"},
    {"stroke-miterlimit", Syntax::number, true, "4"},
    {"stroke-dasharray", Syntax::dashes, true, "none"},
    {"stroke-dashoffset", Syntax::length, true, "0"},
    {"paint-order", Syntax::any, true, "normal"},
    {"marker-start", Syntax::link, true, "none"},
    {"marker-mid", Syntax::link, true, "none"},
    {"marker-end", Syntax::link, true, "none"},
    {"clip-rule", Syntax::keyword, true, "nonzero", "nonzero evenodd"},
    {"visibility", Syntax::keyword, true, "visible", "visible hidden collapse"},
    {"shape-rendering", Syntax::keyword, true, "auto", "auto optimizespeed crispedges geometricprecision"},
    {"image-rendering", Syntax::any, true, "auto"},
    {"color-interpolation", Syntax::keyword, true, "srgb", "auto srgb linearrgb"},
    {"color-interpolation-filters", Syntax::keyword, true, "linearrgb", "auto srgb linearrgb"},
    {"font-size", Syntax::any, false, ""},
    {"display", Syntax::any, false, "inline"},
    {"opacity", Syntax::opacity, false, "1"},
    {"overflow", Syntax::keyword, false, "", "visible hidden scroll auto"},
    {"clip-path", Syntax::link, false, "none"},
    {"mask", Syntax::link, false, "none"},
    {"mask-type", Syntax::keyword, false, "luminance", "luminance alpha"},
    {"filter", Syntax::filter, false, "none"},
    {"stop-color", Syntax::stop_color, false, "#000000ff"},
    {"stop-opacity", Syntax::opacity, false, "1"},
    {"flood-color", Syntax::color, false, "#000000ff"},
    {"flood-opacity", Syntax::opacity, false, "1"},
    {"lighting-color", Syntax::color, false, "#ffffffff"},
    {"vector-effect", Syntax::keyword, false, "none", "none non-scaling-stroke"},
    {"transform-origin", Syntax::origin, false, ""},
    {"transform", Syntax::transform, false, ""},
    {"transform-box", Syntax::keyword, false, "view-box",
     "view-box fill-box stroke-box content-box border-box"},
    {"isolation", Syntax::keyword, false, "auto", "auto isolate"},
    {"mix-blend-mode", Syntax::keyword, false, "normal",
     "normal multiply screen overlay darken lighten color-dodge color-burn hard-light soft-light difference "
     "exclusion hue saturation color luminosity plus-lighter"},
    {"background-color", Syntax::color, false, "#00000000"},
    {"d", Syntax::any, false, ""},
    {"x", Syntax::length, false, ""},
    {"y", Syntax::length, false, ""},
    {"cx", Syntax::length, false, ""},
    {"cy", Syntax::length, false, ""},
    {"r", Syntax::size, false, ""},
    {"rx", Syntax::size, false, ""},
    {"ry", Syntax::size, false, ""},
    {"width", Syntax::size, false, ""},
    {"height", Syntax::size, false, ""},
});
static_assert(properties[first_css_only_property].name == "transform");

/// Returns a CSS property's index in `properties`, or `properties.size()` if it is not there.
std::size_t index_of_property(std::string_view name) {
    return static_cast<std::size_t>(std::ranges::find(properties, name, &Property::name) -
                                    properties.begin());
}

/// Whether a declaration of a property that is not in the table changes what a browser draws.
bool changes_picture(const std::string& name, const std::string& value, bool is_root) {
    if (is_among(value, "none auto normal initial unset revert 0 0px") || value == "0 auto") {
        return name == "all";
    }
    if (name == "color-scheme") {
        return value.find("dark") != std::string::npos && value.find("light") == std::string::npos;
    }
    const std::string family = name.substr(0, name.find('-'));
    return is_among(
               name,
               "all animation animation-name rotate scale translate offset offset-path mask-image mask-mode "
               "backdrop-filter box-reflect outline outline-style") ||
           (name == "zoom" && value != "1") ||
           (is_root &&
            (is_among(family, "padding margin") || is_among(name, "background-image border border-style")));
}

/// Replaces shorthands by their longhands, and drops the prefix of properties that browsers still accept with
/// it.
void add_longhands(Declaration declaration, std::vector<Declaration>& declarations) {
    if (declaration.name.starts_with("-webkit-")) {
        declaration.name.erase(0, std::string_view("-webkit-").size());
    }
    if (declaration.name == "marker") {
        for (const char* name : {"marker-start", "marker-mid", "marker-end"}) {
            declarations.push_back({name, declaration.value, declaration.is_important});
        }
        return;
    }
    if (declaration.name == "background") {
        const std::string value = lowered(declaration.value);
        const bool has_image =
            value.find("gradient(") != std::string::npos || value.find("url(") != std::string::npos;
        // The colour may stand anywhere among the other parts, and the valid declaration wins.
        for (const std::string_view part : tokens_of(declaration.value)) {
            declarations.push_back({"background-color", std::string(part), declaration.is_important});
        }
        declarations.push_back({"background-image", has_image ? value : "none", declaration.is_important});
        return;
    }
    declaration.name = declaration.name == "font" ? "font-size" : declaration.name;
    declarations.push_back(std::move(declaration));
}

/// Returns all the declarations for an element, from its attributes, the style sheet and its inline style.
/// The one with the highest priority comes first.
std::vector<Declaration> cascade(Element element, std::vector<Declaration> from_sheet) {
    std::vector<Declaration> all;
    for (const pugi::xml_attribute attribute : element.attributes()) {
        if (is_presentation_attribute(attribute.name())) {
            all.push_back({attribute.name(), std::string(trimmed(without_comments(attribute.value())))});
        }
    }
    std::ranges::move(declarations_in(without_comments(element.attribute("style").value())),
                      std::back_inserter(from_sheet));
    for (Declaration& declaration : from_sheet) {
        add_longhands(std::move(declaration), all);
    }
    std::ranges::reverse(all);
    std::ranges::stable_partition(all, &Declaration::is_important);
    return all;
}

using VariableLookup = std::function<std::optional<std::string>(std::string_view name)>;

std::optional<std::string> substitute_variables(std::string_view value, const VariableLookup& lookup) {
    constexpr std::string_view mark = "var(";
    const std::string lower = lowered(value);
    std::string result;
    std::size_t done = 0;
    for (std::size_t at = 0; (at = lower.find(mark, done)) != std::string::npos;) {
        std::string_view inside = value.substr(at + mark.size());
        inside = inside.substr(0, find_unnested(inside, ")"));
        const std::size_t comma = inside.find(',');
        std::optional<std::string> found = lookup(trimmed(inside.substr(0, comma)));
        if (!found && comma != std::string_view::npos) {
            found = substitute_variables(inside.substr(comma + 1), lookup);
        }
        if (constexpr std::size_t longest = 65'536; !found || result.size() + found->size() > longest) {
            return std::nullopt;
        }
        result.append(value.substr(done, at - done)) += *found;
        done = std::min(at + mark.size() + inside.size() + 1, value.size());
    }
    return std::string(trimmed(result += value.substr(done)));
}

std::optional<std::string> computed_link(std::string_view token) {
    const FunctionCall call = function_in(token);
    return call.name == "url" ? std::optional(fmt::format("url({})", unquoted(call.arguments)))
                              : std::nullopt;
}

std::optional<std::string> computed_color(std::string_view token, const std::string& current) {
    return lowered(token) == "currentcolor" ? "currentcolor" : hex_color(token, current);
}

std::optional<std::string> computed_paint(const std::string& value, const std::string& current) {
    if (std::string lower = lowered(value); is_among(lower, "none context-fill context-stroke")) {
        return lower;
    }
    const Tokens tokens = tokens_of(value);
    const auto link = tokens.empty() ? std::nullopt : computed_link(tokens[0]);
    if (!link) {
        return computed_color(value, current);
    }
    const auto fallback = tokens.size() == 2 ? computed_color(tokens[1], current) : std::nullopt;
    return *link + ' ' + fallback.value_or("none");
}

std::optional<std::string> computed_number(const std::string& value, bool takes_percentage) {
    const auto number = evaluate(value, [=](double amount, const std::string& unit) {
        return unit.empty() || (takes_percentage && unit == "%")
                   ? std::optional(unit.empty() ? amount : amount / 100)
                   : std::nullopt;
    });
    return number ? std::optional(fmt::format("{}", takes_percentage ? saturate(*number) : *number))
                  : std::nullopt;
}

std::optional<std::string> computed_size(std::string_view value, double font_size) {
    auto size = plain_length(value, font_size);
    return size && size->starts_with('-') ? std::nullopt : size;
}

std::optional<std::string> computed_dashes(const std::string& value, double font_size) {
    Words dashes;
    for (const std::string_view token : tokens_of(value)) {
        if (const auto dash = computed_size(token, font_size)) {
            dashes.push_back(*dash);
        } else if (token != ",") {
            return std::nullopt;
        }
    }
    return joined(dashes, " ");
}

std::optional<std::string> computed_filter(const std::string& value, const std::string& current) {
    Words steps;
    for (const std::string_view token : tokens_of(value)) {
        const FunctionCall call = function_in(token);
        if (call.name != "url" &&
            !is_among(call.name, "blur brightness contrast drop-shadow grayscale hue-rotate "
                                 "invert opacity saturate sepia")) {
            return std::nullopt;
        }
        Words arguments;
        for (const std::string_view argument : call.name != "url" ? tokens_of(call.arguments) : Tokens()) {
            arguments.push_back(hex_color(argument, current).value_or(lowered(argument)));
        }
        steps.push_back(
            computed_link(token).value_or(fmt::format("{}({})", call.name, joined(arguments, " "))));
    }
    return joined(steps, " ");
}

} // namespace

bool is_presentation_attribute(std::string_view name) {
    return index_of_property(name) < first_css_only_property;
}

Style::Style() : variables_(std::make_shared<const Variables>()) {
    for (const Property& property : properties) {
        values_.emplace_back(property.initial);
    }
}

Style::Style(Element element, Element instance_root, const Style& parent, StyleSheet& sheet)
    : variables_(parent.variables_), font_size_(parent.font_size_) {
    for (std::size_t i = 0; i < properties.size(); ++i) {
        values_.emplace_back(properties[i].is_inherited ? parent.values_[i] : properties[i].initial);
    }
    std::vector<Declaration> declarations = cascade(element, sheet.declarations_for(element, instance_root));
    set_variables(declarations);
    // `color` and `font-size` are applied first, since other values depend on them.
    std::ranges::stable_partition(
        declarations, [](const Declaration& each) { return is_among(each.name, "color font-size"); });
    std::set<std::string_view> decided;
    for (const Declaration& declaration : declarations) {
        try {
            if (!decided.contains(declaration.name) &&
                apply(declaration, parent, element.parent().type() == pugi::node_document)) {
                decided.insert(declaration.name);
            }
        } catch (const InputError&) {
            refusal_ = std::current_exception();
        }
    }
}

void Style::set_variables(const std::vector<Declaration>& declarations) {
    Variables pending;
    for (const Declaration& declaration : declarations) {
        if (declaration.name.starts_with("--")) {
            pending.emplace(declaration.name, declaration.value);
        }
    }
    std::erase_if(pending, [](const auto& entry) { return is_among(entry.second, "inherit unset"); });
    if (pending.empty()) {
        return;
    }
    Variables variables = *variables_;
    std::erase_if(variables, [&pending](const auto& entry) { return pending.contains(entry.first); });
    // A variable is neither pending nor known while it is worked out, so one that refers to itself has no
    // value.
    int depth = 0;
    const VariableLookup lookup = [&](std::string_view name) -> std::optional<std::string> {
        if (constexpr int deepest = 64; pending.contains(name) && depth < deepest) {
            const auto entry = pending.extract(pending.find(name));
            ++depth;
            const auto value = substitute_variables(entry.mapped(), lookup);
            --depth;
            if (value && value != "initial") {
                variables.emplace(entry.key(), *value);
            }
        }
        const auto found = variables.find(name);
        return found != variables.end() ? std::optional(found->second) : std::nullopt;
    };
    while (!pending.empty()) {
        lookup(std::string(pending.begin()->first));
    }
    variables_ = std::make_shared<const Variables>(std::move(variables));
}

std::optional<std::string> Style::substituted(std::string_view value) const {
    return substitute_variables(value, [this](std::string_view name) {
        const auto found = variables_->find(name);
        return found != variables_->end() ? std::optional(found->second) : std::nullopt;
    });
}

bool Style::apply(const Declaration& declaration, const Style& parent, bool is_root) {
    const std::string value = substituted(declaration.value).value_or("unset");
    const std::string lower = lowered(value);
    const std::size_t index = index_of_property(declaration.name);
    // A value with var() is only judged after the cascade, so it wins even if it is invalid.
    const bool wins_if_invalid = value != declaration.value;
    if (value.empty()) {
        return wins_if_invalid;
    }
    if (index == properties.size()) {
        if (changes_picture(declaration.name, lower, is_root)) {
            refuse_feature("the CSS property " + declaration.name);
        }
        return true;
    }
    if (lower == "inherit" || lower == "initial") {
        values_[index] = lower == "inherit" ? parent.values_[index] : std::string(properties[index].initial);
        return true;
    }
    if (is_among(lower, "unset revert revert-layer") ||
        (declaration.name == "color" && lower == "currentcolor")) {
        return true;
    }
    if (declaration.name == "font-size") {
        font_size_ = read_length(tokens_of(value).front(), font_size_, font_size_).value_or(NAN);
        return true;
    }
    const auto result = computed(index, value);
    values_[index] = result.value_or(values_[index]);
    return result || wins_if_invalid;
}

std::optional<std::string> Style::computed(std::size_t property, const std::string& value) const {
    const std::string lower = lowered(value);
    const std::string& current = (*this)["color"];
    const Property& wanted = properties[property];
    if (lower == "none" && wanted.initial == "none") {
        return "none";
    }
    const auto if_valid = [](bool is_valid, const std::string& text) {
        return is_valid ? std::optional(text) : std::nullopt;
    };
    switch (wanted.syntax) {
    case Syntax::keyword:
        return if_valid(is_among(lower, wanted.keywords), lower);
    case Syntax::paint:
        return computed_paint(value, current);
    case Syntax::stop_color:
        return is_legacy_color(value) ? computed_color(value, current) : unclipped_color(value, current);
    case Syntax::color:
        return computed_color(value, current);
    case Syntax::opacity:
        return computed_number(value, true);
    case Syntax::number:
        return computed_number(value, false);
    case Syntax::length:
        return plain_length(value, font_size_);
    case Syntax::size:
        return computed_size(value, font_size_);
    case Syntax::dashes:
        return computed_dashes(value, font_size_);
    case Syntax::filter:
        return computed_filter(value, current);
    case Syntax::transform:
        return if_valid(read_css_transform(value, {}, font_size_).has_value(), value);
    case Syntax::origin:
        return if_valid(read_transform_origin(value, {}, font_size_).has_value(), value);
    case Syntax::link:
        if (const Tokens tokens = tokens_of(value); tokens.size() == 1 && computed_link(tokens[0])) {
            return computed_link(tokens[0]);
        }
        if (value.find('(') != std::string::npos || lower.ends_with("-box")) {
            refuse_feature(fmt::format("{}: {}", wanted.name, value));
        }
        return std::nullopt;
    default:
        return wanted.name == "d" ? value : lower;
    }
}

const std::string& Style::operator[](std::string_view property) const {
    return values_.at(index_of_property(property));
}

bool Style::is_initial(std::string_view property) const {
    const std::size_t index = index_of_property(property);
    return values_.at(index) == properties.at(index).initial;
}

std::string Style::color(std::string_view property) const {
    const std::string& value = (*this)[property];
    constexpr std::string_view keyword = "currentcolor";
    return value.ends_with(keyword) ? value.substr(0, value.size() - keyword.size()) + (*this)["color"]
                                    : value;
}

std::string Style::declarations(std::string_view names) const {
    std::string text;
    for (const std::string_view property : split(names, ' ')) {
        text += is_initial(property) ? "" : fmt::format("{}:{};", property, color(property));
    }
    return text;
}

void Style::require_supported() const {
    if (refusal_) {
        std::rethrow_exception(refusal_);
    }
}

} // namespace seedreel::svg
