#include "io/image/svg/rewriter.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "io/image/svg/attributes.hpp"
#include "io/image/svg/filter.hpp"
#include "io/image/svg/gradient.hpp"
#include "io/markup.hpp"

#include <fmt/format.h>

#include <set>
#include <utility>

namespace seedreel::svg {
namespace {

constexpr std::string_view shape_tags = "path rect circle ellipse line polyline polygon";
constexpr std::string_view other_drawn_tags = "g a switch svg use image text flowRoot foreignObject";

/// Whether shapes are being written to be painted, as a clip path, or as a mask that stands in for a clip
/// path.
enum class Purpose : std::uint8_t { painting, clip_path, clip_mask };

/// The state that an element passes down to its children while the SVG is rewritten.
struct Context {
    const Style* style = nullptr;
    Placement placement;
    Purpose purpose = Purpose::painting;
    /// The target of the nearest <use>, if the element is drawn through one.
    Element instance_root;
    /// The paints that context-fill and context-stroke stand for.
    std::string context_fill = "none";
    std::string context_stroke = "none";
    /// Whether an ancestor has an opacity of 0.
    bool is_transparent = false;
};

std::string url_of(Element definition) { return fmt::format("url(#{})", definition.attribute("id").value()); }

bool uses_box_units(Element element, const char* attribute) {
    return element.attribute(attribute).value() == std::string_view("objectBoundingBox");
}

/// Returns the placement for content that starts a new coordinate system, as in a marker or a pattern's tile.
Placement placement_within(Bounds picture, Vec2 viewport) { return {{}, picture, viewport}; }

/// Returns the placement inside a nested <svg>. It need only be approximate, so the view box is taken to be
/// centred.
Placement placement_in_viewport(Element svg, Placement outer) {
    const Vec2 whole = outer.viewport;
    const Bounds area{
        {length_of(svg, "x", whole.x), length_of(svg, "y", whole.y)},
        {length_of(svg, "width", whole.x, whole.x), length_of(svg, "height", whole.y, whole.y)}};
    const Bounds view = view_box_of(svg).value_or(Bounds{{}, area.size});
    if (std::min(view.size.x, view.size.y) <= 0) {
        return outer;
    }
    const double scale = std::min(area.size.x / view.size.x, area.size.y / view.size.y);
    const Vec2 shift = area.corner + area.size * 0.5 - (view.corner + view.size * 0.5) * scale;
    return {outer.transform * Transform{{scale, 0}, {0, scale}, shift}, outer.picture, view.size};
}

/// Gives an element that has only a width or only a height the other side, in the proportions of `shape`.
void complete_size(Element element, Vec2 shape, std::optional<double> width, std::optional<double> height) {
    if (width.has_value() != height.has_value() && std::min(shape.x, shape.y) > 0) {
        set_attribute(element, width ? "height" : "width",
                      fmt::format("{}", width ? *width * shape.y / shape.x : *height * shape.x / shape.y));
    }
}

/// Returns the element that is to hold a written pattern's content. librsvg misplaces the content unless the
/// corner of the view box lies on the corner of the tile, so any other view box moves to an inner element.
Element tile_content(Element pattern, Vec2 viewport) {
    const auto view = view_box_of(pattern);
    if (!view) {
        return pattern;
    }
    const std::string_view alignment = pattern.attribute("preserveAspectRatio").value();
    const bool is_in_corner = alignment.starts_with("none") || alignment.starts_with("xMinYMin");
    const Vec2 tile{length_of(pattern, "width", viewport.x), length_of(pattern, "height", viewport.y)};
    const bool is_in_user_space =
        pattern.attribute("patternUnits").value() == std::string_view("userSpaceOnUse");
    if (view->corner == Vec2() && (is_in_corner || (is_in_user_space && cross(tile, view->size) == 0))) {
        return pattern;
    }
    if (!is_in_user_space) {
        refuse_feature("a <pattern> with a viewBox and patternUnits=objectBoundingBox");
    }
    Element inner = pattern.append_child("svg");
    for (const char* name : {"width", "height", "viewBox", "preserveAspectRatio"}) {
        inner.append_copy(pattern.attribute(name));
    }
    pattern.remove_attribute("viewBox");
    pattern.remove_attribute("patternContentUnits");
    return inner;
}

class Rewriter {
public:
    Rewriter(const Document& document, CompoundClips clips)
        : document_(document), sheet_(document), clips_(clips) {}

    Rewritten run() {
        const Element root = document_.root();
        const Style& style = style_in_place(root);
        check_root(root, style);
        Element output = output_.append_child("svg");
        set_attribute(output, "xmlns", "http://www.w3.org/2000/svg");
        definitions_ = output.append_child("defs");
        copy_attributes(root, style, output);
        const auto fixed_side = [output](const char* name) {
            const std::string_view side = output.attribute(name).value();
            return side.ends_with('%') ? std::nullopt : read_length(side, 0);
        };
        const Bounds view = view_box_of(root).value_or(
            Bounds{{}, {length_of(output, "width", 0), length_of(output, "height", 0)}});
        complete_size(output, view.size, fixed_side("width"), fixed_side("height"));

        Context context;
        context.style = &style;
        context.placement = placement_within(view, view.size);
        if (!style.is_initial("background-color")) {
            const Element background = output.append_child("rect");
            cover_picture(background, "units", context.placement);
            set_attribute(background, "fill", style.color("background-color"));
            // The root's opacity and filter do not apply to its background.
            output = output.append_child("g");
        }
        active_.insert(root);
        set_attribute(output, "style", effects(context));
        draw_children(root, context, output);
        return {valid_utf8(markup_text(output_, pugi::format_raw)), has_compound_clips_};
    }

private:
    const Style& style_in_place(Element element) {
        auto found = styles_.find(element);
        if (found == styles_.end()) {
            found = styles_
                        .emplace(element, element.type() == pugi::node_element
                                              ? Style(element, {}, style_in_place(element.parent()), sheet_)
                                              : Style())
                        .first;
        }
        return found->second;
    }

    StyleLookup style_lookup() {
        return [this](Element element) -> const Style& {
            count(element);
            return style_in_place(element);
        };
    }

    /// Counts an element and its bytes as written, and throws an InputError if the output is past a limit. A
    /// few references can multiply an element almost without end.
    void count(Element source, std::size_t more_bytes = 0) {
        constexpr std::size_t most_elements = 400'000;
        constexpr std::size_t most_bytes = std::size_t{512} << 20U;
        constexpr std::size_t most_depth = 400;
        bytes_ += more_bytes;
        for (const pugi::xml_attribute attribute : source.attributes()) {
            bytes_ += std::string_view(attribute.value()).size();
        }
        if (++elements_ > most_elements || bytes_ > most_bytes || active_.size() > most_depth) {
            throw InputError(fmt::format("with its references written out, this SVG is past the limit of {} "
                                         "elements and {} MiB, {} deep",
                                         most_elements, most_bytes >> 20U, most_depth));
        }
    }

    Element define(std::string_view tag) {
        const Element definition = definitions_.append_child(std::string(tag).c_str());
        set_attribute(definition, "id", fmt::format("d{}", ++definition_count_));
        return definition;
    }

    /// Returns the element that "url(...)" names, if it has one of `tags`, is not hidden and makes no cycle.
    /// Returns a null element otherwise.
    Element referenced(std::string_view url, std::string_view tags) {
        const Element target = document_.target_of(function_in(url).arguments);
        if (!is_among(tag_of(target), tags) || active_.contains(target)) {
            return {};
        }
        style_in_place(target).require_supported();
        // Chromium finds a definition inside a hidden <g>, but inside no other hidden element.
        for (Element each = target; each != document_.root(); each = each.parent()) {
            if (style_in_place(each)["display"] == "none" && !is_among(tag_of(each), "g marker")) {
                return {};
            }
        }
        return target;
    }

    void draw_children(Element source, const Context& context, Element output) {
        const bool is_switch = tag_of(source) == "switch";
        for (const Element child : source.children()) {
            const std::string_view tag = tag_of(child);
            if (tag.empty() || !meets_conditions(child)) {
                continue;
            }
            if (is_among(tag, shape_tags) || is_among(tag, other_drawn_tags)) {
                draw(child, context, output);
            }
            if (is_switch) {
                break;
            }
        }
    }

    /// Writes the children of a mask, a clip path, a pattern or a marker. They inherit their style from their
    /// ancestors in the file, and not from the element that refers to them.
    void draw_content(Element source, Context context, Element output) {
        context.style = &style_in_place(source);
        context.instance_root = {};
        active_.insert(source);
        draw_children(source, context, output);
        active_.erase(source);
    }

    /// Writes the rewritten form of `source` and its descendants under `parent`. If `source` is the target of
    /// a <use>, `use` is that element in the output.
    void draw(Element source, Context context, Element parent, Element use = {}) {
        count(source);
        const std::string_view tag = tag_of(source);
        const Style style(source, context.instance_root, *context.style, sheet_);
        const bool is_in_clip = context.purpose != Purpose::painting;
        if (style["display"] == "none" ||
            (is_in_clip && !is_among(tag, shape_tags) && !is_among(tag, "use text"))) {
            return;
        }
        style.require_supported();
        context.style = &style;
        context.is_transparent = context.is_transparent || (style["opacity"] == "0" && !is_in_clip);
        if (is_among(tag, "text flowRoot foreignObject")) {
            if (!context.is_transparent) {
                tag == "foreignObject" ? check_foreign_object(source)
                                       : check_text(source, style, context.instance_root, is_in_clip, sheet_);
            }
            return;
        }
        const Element output = start_element(source, context, parent, use);
        const bool is_outermost = active_.insert(source).second;
        std::string declarations = effects(context);
        const std::size_t earlier_blends = blend_count_;
        if (is_among(tag, shape_tags)) {
            declarations += is_in_clip ? clip_shape_style(context) : shape_style(source, context);
        } else if (tag == "image") {
            declarations += style.declarations("visibility");
            embed_image(source, context, output);
        } else if (tag == "use") {
            draw_instance(source, context, output);
        } else {
            context.placement = is_among(tag, "svg symbol") ? placement_in_viewport(output, context.placement)
                                                            : context.placement;
            draw_children(source, context, output);
        }
        // In a browser, what lies inside a clipped group blends only with the rest of that group.
        const bool isolates = blend_count_ > earlier_blends && !style.is_initial("clip-path");
        set_attribute(output, "style", declarations + (isolates ? "isolation:isolate" : ""));
        blend_count_ += style.is_initial("mix-blend-mode") ? 0U : 1U;
        if (is_outermost) {
            active_.erase(source);
        }
    }

    /// Writes an element with its attributes and its transform, and adds that transform to the context.
    static Element start_element(Element source, Context& context, Element parent, Element use) {
        const std::string_view tag = tag_of(source);
        // librsvg neither sizes nor clips a <symbol> as a browser does, but it does an <svg>.
        const std::string name = tag == "symbol" ? "svg" : std::string(is_among(tag, "a switch") ? "g" : tag);
        Element output = parent.append_child(name.c_str());
        if (name == "svg") {
            output.append_copy(use.attribute("width"));
            output.append_copy(use.attribute("height"));
        }
        copy_attributes(source, *context.style, output);
        apply_css_geometry(tag, *context.style, output);
        add_transform(source, context, output);
        return output;
    }

    static void add_transform(Element source, Context& context, Element output) {
        if (const std::string text = transform_of(source, *context.style, output, context.placement.viewport);
            !text.empty()) {
            set_attribute(output, "transform", text);
            context.placement.transform =
                context.placement.transform * read_transform_attribute(text).value_or(Transform());
        }
    }

    /// Writes a copy of a <use> element's target, and links `output` to it. Each <use> needs a separate copy,
    /// since the style that the target inherits is written into it.
    void draw_instance(Element use, Context context, Element output) {
        const Element target = document_.target_of(link_of(use));
        const std::string_view tag = tag_of(target);
        if (active_.contains(target) || !meets_conditions(target) ||
            !(is_among(tag, shape_tags) || is_among(tag, other_drawn_tags) || tag == "symbol")) {
            return;
        }
        const Vec2 whole = context.placement.viewport;
        context.placement.transform =
            context.placement.transform *
            Transform::translation({length_of(output, "x", whole.x), length_of(output, "y", whole.y)});
        std::tie(context.context_fill, context.context_stroke) =
            std::pair{paint_of("fill", context), paint_of("stroke", context)};
        context.instance_root = target;
        const Element holder = define("g");
        draw(target, context, holder, output);
        output.remove_attribute("width");
        output.remove_attribute("height");
        if (const Element instance = holder.first_child()) {
            const std::string id = fmt::format("d{}", ++definition_count_);
            set_attribute(instance, "id", id);
            set_attribute(output, "href", '#' + id);
            repeat_viewport_size(instance, output);
        }
    }

    /// Gives a <use> the size of the <svg> that it draws. Older versions of librsvg take the size from the
    /// <svg>, and newer ones from the <use>.
    static void repeat_viewport_size(Element instance, Element use) {
        for (const char* side : {"width", "height"}) {
            const auto length = instance.attribute(side);
            if (tag_of(instance) == "svg" && std::string_view(length.value()) != "auto") {
                use.append_copy(length);
            }
        }
    }

    void embed_image(Element source, const Context& context, Element output) {
        if (link_of(source).empty()) {
            return;
        }
        check_image(*context.style);
        const EmbeddedImage& image = images_.read(link_of(source));
        count({}, image.url.size());
        set_attribute(output, "href", image.url);
        const Vec2 whole = context.placement.viewport;
        complete_size(output, image.size, read_length(output.attribute("width").value(), whole.x),
                      read_length(output.attribute("height").value(), whole.y));
    }

    /// Returns the CSS declarations that apply to an element as a whole: its opacity, clipping, mask and
    /// filter.
    std::string effects(const Context& context) {
        const Style& style = *context.style;
        if (context.purpose != Purpose::painting) {
            return clipping(context, "");
        }
        if (style["mix-blend-mode"] == "plus-lighter" || style["display"] == "contents") {
            refuse_feature(style["display"] == "contents" ? "display: contents"
                                                          : "mix-blend-mode: plus-lighter");
        }
        return style.declarations("opacity overflow isolation mix-blend-mode") + filtering(context) +
               clipping(context, mask_url(context));
    }

    std::string filtering(const Context& context) {
        std::string steps;
        for (const std::string_view step : tokens_of((*context.style)["filter"])) {
            const FunctionCall call = function_in(step);
            if (const Element filter = call.name == "url" ? referenced(step, "filter") : Element()) {
                const Element output = define("filter");
                write_filter(filter, style_lookup(), images_, context.placement, output);
                steps += url_of(output) + ' ';
            } else if (call.name == "opacity") {
                steps.append(step) += ' ';
            } else if (!call.name.empty() && call.name != "url") {
                const Element output = define("filter");
                write_filter_function(call, *context.style, context.placement, output);
                steps += url_of(output) + ' ';
            }
        }
        return steps.empty() ? "" : fmt::format("filter:{};", steps);
    }

    std::string mask_url(Context context) {
        const Element mask = referenced((*context.style)["mask"], "mask");
        if (mask.empty()) {
            return "";
        }
        const Style& style = style_in_place(mask);
        if (style.is_initial("mask-type") && style["color-interpolation"] == "linearrgb") {
            refuse_feature("color-interpolation: linearRGB");
        }
        Element output = define("mask");
        copy_attributes(mask, style, output);
        if (uses_box_units(mask, "maskContentUnits")) {
            context.placement = placement_within({{}, {1, 1}}, context.placement.viewport);
        }
        set_attribute(output, "style", style.declarations("mask-type"));
        draw_content(mask, context, output);
        return url_of(output);
    }

    /// Writes an element's clip path, and returns the CSS declarations that apply it and the element's mask.
    /// `mask` is the mask's URL, or empty if there is none.
    std::string clipping(Context context, const std::string& mask) {
        std::string masking = mask.empty() ? "" : fmt::format("mask:{};", mask);
        const Element clip = referenced((*context.style)["clip-path"], "clipPath");
        if (clip.empty()) {
            return masking;
        }
        if (uses_box_units(clip, "clipPathUnits") && context.placement.transform.is_slanted()) {
            refuse_feature("clipPathUnits=objectBoundingBox on a rotated element");
        }
        const bool is_compound = context.purpose != Purpose::painting || is_compound_clip(clip);
        has_compound_clips_ = has_compound_clips_ || is_compound;
        context.style = &style_in_place(clip);
        if (is_compound && clips_ == CompoundClips::as_masks) {
            return fmt::format("mask:{};", url_of(clip_as_mask(clip, context, mask)));
        }
        const Element output = define("clipPath");
        copy_attributes(clip, *context.style, output);
        add_transform(clip, context, output);
        context.purpose = Purpose::clip_path;
        draw_content(clip, context, output);
        return fmt::format("{}clip-path:{};", masking, url_of(output));
    }

    bool is_compound_clip(Element clip) {
        int shapes = 0;
        for (const Element child : clip.children()) {
            if (is_among(tag_of(child), shape_tags) || tag_of(child) == "use") {
                shapes += style_in_place(child).is_initial("clip-path") ? 1 : 2;
            }
        }
        return shapes > 1 || !style_in_place(clip).is_initial("clip-path");
    }

    /// Writes a clip path as a <mask>, and returns that element. librsvg applies a mask that is set on a
    /// mask, so the clip path's further clipping and `next_mask` are chained from the result.
    Element clip_as_mask(Element clip, Context context, const std::string& next_mask) {
        Element output = define("mask");
        cover_picture(output, "maskUnits", context.placement);
        context.purpose = Purpose::clip_mask;
        active_.insert(clip);
        set_attribute(output, "style", clipping(context, next_mask));
        if (uses_box_units(clip, "clipPathUnits")) {
            set_attribute(output, "maskContentUnits", "objectBoundingBox");
            context.placement = placement_within({{}, {1, 1}}, context.placement.viewport);
        }
        const Element content = output.append_child("g");
        add_transform(clip, context, content);
        draw_content(clip, context, content);
        return output;
    }

    static std::string clip_shape_style(const Context& context) {
        const Style& style = *context.style;
        return style.declarations("visibility shape-rendering clip-rule") +
               fmt::format("fill:#fff;fill-rule:{};", style["clip-rule"]);
    }

    std::string shape_style(Element shape, const Context& context) {
        const Style& style = *context.style;
        const std::string stroke = written_paint("stroke", context);
        if (stroke != "none" && !context.is_transparent && read_length(style["stroke-width"], 1) != 0) {
            check_stroke(shape, style);
        }
        std::string text =
            fmt::format("fill:{};stroke:{};", written_paint("fill", context), stroke) +
            style.declarations(
                "fill-opacity fill-rule stroke-opacity stroke-width stroke-linecap stroke-linejoin "
                "stroke-miterlimit stroke-dasharray stroke-dashoffset paint-order visibility "
                "shape-rendering");
        for (const char* property : {"marker-start", "marker-mid", "marker-end"}) {
            if (const Element marker = is_among(tag_of(shape), "path line polyline polygon")
                                           ? referenced(style[property], "marker")
                                           : Element()) {
                text += fmt::format("{}:{};", property, url_of(written_marker(marker, context)));
            }
        }
        return text;
    }

    static std::string paint_of(const char* property, const Context& context) {
        std::string paint = context.style->color(property);
        if (!paint.starts_with("context-")) {
            return paint;
        }
        return paint == "context-fill" ? context.context_fill : context.context_stroke;
    }

    std::string written_paint(const char* property, const Context& context) {
        std::string paint = paint_of(property, context);
        if (!paint.starts_with("url(")) {
            return paint;
        }
        const std::size_t space = paint.rfind(' ');
        std::string fallback = paint.substr(space + 1);
        const Element server = referenced(paint.substr(0, space), "linearGradient radialGradient pattern");
        if (server.empty()) {
            return fallback;
        }
        return url_of(tag_of(server) == "pattern" ? written_pattern(server, context)
                                                  : written_gradient(server, context)) +
               ' ' + fallback;
    }

    /// Returns the gradient or pattern `first`, followed by the templates that its href leads to.
    [[nodiscard]] std::vector<Element> template_chain(Element first, std::string_view tags) const {
        constexpr std::size_t longest = 100;
        std::vector<Element> chain;
        for (Element next = first;
             is_among(tag_of(next), tags) && std::ranges::count(chain, next) == 0 && chain.size() < longest;
             next = document_.target_of(link_of(next))) {
            chain.push_back(next);
        }
        return chain;
    }

    Element written_gradient(Element gradient, const Context& context) {
        Element& output = written_[gradient];
        if (output.empty()) {
            output = define(tag_of(gradient));
            write_gradient(template_chain(gradient, "linearGradient radialGradient"), style_lookup(), output);
        }
        if (!is_degenerate_gradient(output, context.placement)) {
            return output;
        }
        const Element simpler = define(tag_of(gradient));
        write_gradient(template_chain(gradient, "linearGradient radialGradient"), style_lookup(), simpler);
        simplify_degenerate_gradient(simpler, context.placement);
        return simpler;
    }

    Element written_pattern(Element pattern, Context context) {
        Element& output = written_[pattern];
        if (!output.empty()) {
            return output;
        }
        if (!style_in_place(pattern).is_initial("transform")) {
            refuse_feature("a CSS transform on a pattern");
        }
        output = define("pattern");
        Element content;
        for (const Element each : template_chain(pattern, "pattern")) {
            copy_attributes(each, style_in_place(each), output);
            content = content.first_child().empty() ? each : content;
        }
        const Vec2 whole = context.placement.viewport;
        const Bounds tile{{}, uses_box_units(output, "patternContentUnits") ? Vec2{1, 1} : whole};
        context.placement = placement_within(view_box_of(output).value_or(tile), whole);
        context.is_transparent = false;
        draw_content(content, context, tile_content(output, whole));
        return output;
    }

    Element written_marker(Element marker, Context context) {
        Element& output = written_[marker];
        if (!output.empty()) {
            return output;
        }
        output = define("marker");
        copy_attributes(marker, style_in_place(marker), output);
        set_attribute(output, "style", style_in_place(marker).declarations("overflow opacity"));
        const Vec2 whole = context.placement.viewport;
        context.placement = placement_within(view_box_of(marker).value_or(Bounds{{}, whole}), whole);
        context.is_transparent = false;
        // One written marker serves every shape, so these two paints are left for librsvg to resolve.
        context.context_fill = "context-fill";
        context.context_stroke = "context-stroke";
        draw_content(marker, context, output);
        return output;
    }

    const Document& document_;
    StyleSheet sheet_;
    CompoundClips clips_;
    EmbeddedImages images_;
    pugi::xml_document output_;
    Element definitions_;
    std::map<Element, Style> styles_;
    /// Maps each gradient, pattern or marker of the source file to the element that was written for it.
    std::map<Element, Element> written_;
    /// The elements that are being drawn. A reference to one of them is a cycle, and is ignored.
    std::set<Element> active_;
    std::size_t definition_count_ = 0;
    std::size_t blend_count_ = 0;
    std::size_t elements_ = 0;
    std::size_t bytes_ = 0;
    bool has_compound_clips_ = false;
};

} // namespace

Rewritten rewrite(const Document& document, CompoundClips clips) { return Rewriter(document, clips).run(); }

} // namespace seedreel::svg
