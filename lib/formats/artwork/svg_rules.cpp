#include "formats/artwork/svg_rules.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <fmt/format.h>
#include <pugixml.hpp>

namespace seedreel {
namespace {

std::string_view without_prefix(std::string_view name) { return name.substr(name.find(':') + 1); }

[[noreturn]] void refuse_link(std::string_view target) {
    throw InputError(
        fmt::format("this SVG links to {}, and may open nothing outside itself; embed that as a PNG or "
                    "JPEG, or remove it",
                    in_quotes(target.substr(0, 60))));
}

void check_link(std::string_view target) {
    const std::string plain = lowered(trimmed(target.substr(0, 64)));
    if (!plain.empty() && !plain.starts_with('#') && !plain.starts_with("data:image/png") &&
        !plain.starts_with("data:image/jpeg")) {
        refuse_link(target);
    }
}

/// Illustrator declares entities for plain words. Others could hide anything.
void check_entities(std::string_view doctype) {
    for (std::size_t at = 0; (at = doctype.find("<!ENTITY", at)) != std::string_view::npos;) {
        ++at;
        const std::string_view entity = doctype.substr(at, doctype.find('>', at) - at);
        const std::string_view head = entity.substr(0, entity.find_first_of("\"'"));
        if (entity.find_first_of("<&%") != std::string_view::npos ||
            head.find(" SYSTEM") != std::string_view::npos ||
            head.find(" PUBLIC") != std::string_view::npos) {
            throw InputError(
                "this SVG declares an entity that holds markup or names a file; save it as plain SVG");
        }
    }
}

class SvgChecker final : public pugi::xml_tree_walker {
    bool for_each(pugi::xml_node& node) override {
        constexpr int most_elements = 100'000;
        constexpr int most_depth = 200;
        const std::string_view name = without_prefix(node.name());
        if (node.type() == pugi::node_doctype) {
            check_entities(node.value());
        }
        elements_ += node.type() == pugi::node_element ? 1 : 0;
        if (elements_ > most_elements || depth() > most_depth) {
            throw InputError(
                fmt::format("this SVG is past the limit of {} elements, {} deep", most_elements, most_depth));
        }
        if (name == "text" || name == "flowRoot") {
            throw InputError(
                "this SVG has <text>, whose fonts differ between machines; convert the text to outlines, as "
                "with Inkscape's Path > Object to Path");
        }
        for (const pugi::xml_attribute attribute : node.attributes()) {
            if (without_prefix(attribute.name()) == "href" && name != "a") {
                name == "include" ? refuse_link(attribute.value()) : check_link(attribute.value());
            }
        }
        return true;
    }

    int elements_ = 0;
};

} // namespace

void require_self_contained_svg(std::string_view bytes) {
    if (constexpr std::size_t most_bytes = std::size_t{16} << 20U; bytes.size() > most_bytes) {
        throw InputError(fmt::format("this SVG is past the limit of {} MiB", most_bytes >> 20U));
    }
    pugi::xml_document document;
    if (const auto parsed =
            document.load_buffer(bytes.data(), bytes.size(), pugi::parse_default | pugi::parse_doctype);
        !parsed) {
        throw InputError(fmt::format("this SVG is damaged or cut short: {}", parsed.description()));
    }
    if (without_prefix(document.document_element().name()) != "svg") {
        throw InputError("this is XML or a web page, and not an SVG file");
    }
    SvgChecker checker;
    document.traverse(checker);
}

} // namespace seedreel
