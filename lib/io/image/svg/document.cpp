#include "io/image/svg/document.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "io/image/svg/css_syntax.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace seedreel::svg {
namespace {

constexpr std::size_t most_svg_bytes = std::size_t{16} << 20U;

std::string_view without_prefix(std::string_view name) { return name.substr(name.find(':') + 1); }

/// Whether an animation starts by itself. In an image, one that waits for an event never does.
bool starts_by_itself(Element animation) {
    return std::ranges::any_of(split_unnested(animation.attribute("begin").value(), ';'),
                               [](std::string_view time) { return time.empty() || take_number(time); });
}

} // namespace

Document::Document(std::string_view bytes) {
    if (bytes.size() > most_svg_bytes) {
        throw InputError(fmt::format("this SVG is past the limit of {} MiB", most_svg_bytes >> 20U));
    }
    if (const auto parsed =
            xml_.load_buffer(bytes.data(), bytes.size(), pugi::parse_default | pugi::parse_doctype);
        !parsed) {
        throw InputError(fmt::format("this SVG is damaged or cut short: {}", parsed.description()));
    }
    for (const pugi::xml_node node : xml_.children()) {
        if (node.type() == pugi::node_doctype) {
            read_entities(node.value());
        }
    }
    scan(root(), 0);
    if (tag_of(root()) != "svg") {
        throw InputError("this is XML or a web page, and not an SVG file");
    }
}

/// Records the entities that the DOCTYPE declares. Illustrator declares some for plain words, which are
/// accepted. An entity that holds markup or names a file could hide anything, and is an InputError.
void Document::read_entities(std::string_view doctype) {
    constexpr std::string_view mark = "<!ENTITY";
    for (std::size_t at = 0; (at = doctype.find(mark, at)) != std::string_view::npos;) {
        at += mark.size();
        const std::string_view entity = doctype.substr(at, doctype.find('>', at) - at);
        const Tokens parts = tokens_of(entity);
        if (entity.find_first_of("<&%") != std::string_view::npos || parts.size() != 2) {
            throw InputError(
                "this SVG declares an entity that holds markup or names a file; save it as plain SVG");
        }
        entities_.emplace(parts[0], unquoted(parts[1]));
    }
}

std::string Document::expanded(std::string_view text) {
    std::string result;
    for (std::size_t at = 0; (at = text.find('&')) != std::string_view::npos;) {
        const std::size_t end = std::min(text.find_first_of("&;", at + 1), text.size());
        const auto entity = entities_.find(text.substr(at + 1, end - at - 1));
        if (entity == entities_.end() || !text.substr(end).starts_with(';')) {
            result += text.substr(0, end);
            text.remove_prefix(end);
            continue;
        }
        expanded_bytes_ += entity->second.size();
        if (expanded_bytes_ > most_svg_bytes) {
            throw InputError(
                fmt::format("this SVG's entities are past the limit of {} MiB", most_svg_bytes >> 20U));
        }
        result.append(text.substr(0, at)) += entity->second;
        text.remove_prefix(end + 1);
    }
    return result += text;
}

void Document::scan(Element element, int depth) {
    constexpr int most_elements = 100'000;
    constexpr int most_depth = 200;
    if (++element_count_ > most_elements || depth > most_depth) {
        throw InputError(
            fmt::format("this SVG is past the limit of {} elements, {} deep", most_elements, most_depth));
    }
    for (pugi::xml_attribute attribute : element.attributes()) {
        if (!entities_.empty()) {
            attribute.set_value(expanded(attribute.value()).c_str());
        }
    }
    if (const std::string_view id = element.attribute("id").value(); !id.empty()) {
        ids_.emplace(id, element);
    }
    const std::string_view tag = tag_of(element);
    if (without_prefix(element.name()) == "style") {
        styles_.push_back(element);
    } else if (is_among(tag, "animate set animateTransform animateMotion") && starts_by_itself(element)) {
        refuse_feature(fmt::format("animation with <{}>", tag));
    }
    for (pugi::xml_node child : element.children()) {
        if (child.type() == pugi::node_element) {
            scan(child, depth + 1);
        } else if (child.type() == pugi::node_pcdata && !entities_.empty()) {
            child.set_value(expanded(child.value()).c_str());
        }
    }
}

Element Document::target_of(std::string_view link) const {
    link = trimmed(link);
    if (link.empty()) {
        return {};
    }
    if (!link.starts_with('#')) {
        refuse_link(link);
    }
    const auto found = ids_.find(percent_decoded(link.substr(1)));
    return found != ids_.end() ? found->second : Element();
}

std::string_view tag_of(Element element) {
    const std::string_view name = element.name();
    const std::size_t colon = name.find(':');
    const std::string declaration =
        colon == std::string_view::npos ? "xmlns" : "xmlns:" + std::string(name.substr(0, colon));
    for (Element scope = element; !scope.empty(); scope = scope.parent()) {
        if (const pugi::xml_attribute space = scope.attribute(declaration.c_str())) {
            return space.value() == std::string_view("http://www.w3.org/2000/svg") ? without_prefix(name)
                                                                                   : "";
        }
    }
    // An SVG that was cut out of a web page often declares no namespace.
    return colon == std::string_view::npos ? name : "";
}

std::string_view link_of(Element element) {
    if (const pugi::xml_attribute plain = element.attribute("href")) {
        return plain.value();
    }
    return element
        .find_attribute([](pugi::xml_attribute each) { return without_prefix(each.name()) == "href"; })
        .value();
}

void refuse_link(std::string_view link) {
    throw InputError(
        fmt::format("this SVG links to {}, and may open nothing outside itself; embed that as a PNG or "
                    "JPEG, or remove it",
                    in_quotes(link.substr(0, 60))));
}

void set_attribute(Element element, const char* name, const std::string& value) {
    element.remove_attribute(name);
    element.append_attribute(name) = value.c_str();
}

} // namespace seedreel::svg
