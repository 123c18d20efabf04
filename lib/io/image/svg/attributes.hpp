#pragma once

#include "io/image/svg/style.hpp"

namespace seedreel::svg {

/// A function that returns an element's computed style, inherited from its ancestors in the file and not from
/// an element that refers to it. Gradients and filters are styled in this way.
using StyleLookup = std::function<const Style&(Element)>;

/// Copies the attributes that are neither styles nor links, unless `output` has them already. An invalid
/// value is left out, as a browser ignores it, where librsvg might drop the whole element.
void copy_attributes(Element source, const Style& style, Element output);

/// Sets each geometry attribute of `output`, such as a circle's `r`, for which CSS gives a value.
void apply_css_geometry(std::string_view tag, const Style& style, Element output);

/// Returns the value for an element's `transform` attribute, with its CSS transform and origin included, or
/// "" if it has no transform. `output` must already have the element's geometry attributes.
std::string transform_of(Element source, const Style& style, Element output, Vec2 viewport);

/// Whether an element's systemLanguage and requiredExtensions hold, for a browser whose language is English.
bool meets_conditions(Element element);

// The functions below check for features that librsvg would draw wrongly and that cannot be rewritten. Each
// throws an InputError that names the feature.

void check_root(Element root, const Style& style);
void check_stroke(Element shape, const Style& style);
void check_image(const Style& style);
void check_foreign_object(Element object);

/// Throws an InputError if any of a text element's characters would show. In a clip path, text counts as
/// showing even without a fill or a stroke.
void check_text(Element text, const Style& style, Element instance_root, bool is_in_clip, StyleSheet& sheet);

} // namespace seedreel::svg
