#pragma once

#include "io/image/svg/geometry.hpp"
#include "io/image/svg/style_sheet.hpp"

#include <exception>

namespace seedreel::svg {

/// An element's computed style: what the cascade, inheritance and var() come to. Colours are "#rrggbbaa" or
/// "currentcolor", links are "url(#id)", keywords are in lower case, and lengths are as `plain_length` gives
/// them.
/// The colour of a stop may also be as `unclipped_color` gives it.
class Style {
public:
    /// Makes the style of initial values, which the root element inherits from.
    Style();
    /// Computes an element's style. `instance_root` is the target of the <use> through which the element is
    /// drawn, or a null element.
    Style(Element element, Element instance_root, const Style& parent, StyleSheet& sheet);

    /// Returns the computed value of a CSS property, which must be in the table `properties` in style.cpp.
    [[nodiscard]] const std::string& operator[](std::string_view property) const;
    [[nodiscard]] bool is_initial(std::string_view property) const;
    /// The value of a colour or a paint, with "currentcolor" replaced by the colour.
    [[nodiscard]] std::string color(std::string_view property) const;
    /// Returns "name:value;" for each property in the space-separated list `names` that does not have its
    /// initial value.
    [[nodiscard]] std::string declarations(std::string_view names) const;
    /// Returns the font size in user units, or NaN if it is not given as a length.
    [[nodiscard]] double font_size() const { return font_size_; }
    /// Replaces each var() in a value. Gives nothing if one has no value and no fallback.
    [[nodiscard]] std::optional<std::string> substituted(std::string_view value) const;

    /// Throws an InputError if the element uses CSS that is not supported. It is a separate step, since that
    /// does not matter for an element which is not drawn.
    void require_supported() const;

private:
    using Variables = std::map<std::string, std::string, std::less<>>;

    void set_variables(const std::vector<Declaration>& declarations);
    /// Applies one CSS declaration. Returns false if it is invalid, so that one of lower priority counts
    /// instead.
    bool apply(const Declaration& declaration, const Style& parent, bool is_root);
    [[nodiscard]] std::optional<std::string> computed(std::size_t property, const std::string& value) const;

    std::vector<std::string> values_;
    std::shared_ptr<const Variables> variables_;
    double font_size_ = initial_font_size;
    std::exception_ptr refusal_;
};

/// Whether an attribute is the same as a CSS property, so that `Style` holds its value.
bool is_presentation_attribute(std::string_view name);

} // namespace seedreel::svg
