#pragma once

#include <pugixml.hpp>

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace seedreel::svg {

using Element = pugi::xml_node;

/// An SVG file as it was written, with its entities expanded.
class Document {
public:
    /// Parses an SVG file. Throws an InputError if it is invalid, animated or past a limit.
    explicit Document(std::string_view bytes);

    [[nodiscard]] Element root() const { return xml_.document_element(); }
    /// The <style> elements, in order.
    [[nodiscard]] const std::vector<Element>& style_elements() const { return styles_; }
    /// Returns the element that a link such as "#logo" names, or a null element if there is none. Throws an
    /// InputError for a link to another file.
    [[nodiscard]] Element target_of(std::string_view link) const;

private:
    void scan(Element element, int depth);
    void read_entities(std::string_view doctype);
    std::string expanded(std::string_view text);

    pugi::xml_document xml_;
    std::map<std::string, std::string, std::less<>> entities_;
    std::map<std::string, Element, std::less<>> ids_;
    std::vector<Element> styles_;
    int element_count_ = 0;
    std::size_t expanded_bytes_ = 0;
};

/// An element's name without its prefix. It is empty for a node that is not an element of SVG.
std::string_view tag_of(Element element);

/// Returns the value of an element's href or xlink:href attribute, or "" if it has neither.
std::string_view link_of(Element element);

/// Throws the InputError for a link to anything outside the file.
[[noreturn]] void refuse_link(std::string_view link);

/// Gives an element an attribute, in place of any that it has of that name.
void set_attribute(Element element, const char* name, const std::string& value);

} // namespace seedreel::svg
