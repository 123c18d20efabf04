#pragma once

#include "io/image/svg/style.hpp"

namespace seedreel::svg {

/// Gives the computed style of an element in its own place in the file, as for a gradient or a filter.
using StyleLookup = std::function<const Style&(Element)>;

/// Copies the attributes that are neither styles nor links, unless `output` has them already. An invalid
/// value is left out, as a browser ignores it, where librsvg might drop the whole element.
void copy_attributes(Element source, const Style& style, Element output);

/// Sets the attributes that CSS can override, such as a circle's `r`, where it does.
void apply_css_geometry(std::string_view tag, const Style& style, Element output);

/// An element's transform as the value of an attribute, with its CSS transform and origin worked in.
/// `output` has the element's geometry.
std::string transform_of(Element source, const Style& style, Element output, Vec2 viewport);

/// Whether the element's conditions hold, for a browser whose language is English.
bool meets_conditions(Element element);

// The features of shapes, images and the root element that librsvg would draw wrongly and that cannot be
// rewritten. Each function throws an InputError that names the feature.

void check_root(Element root, const Style& style);
void check_stroke(Element shape, const Style& style);
void check_image(const Style& style);
void check_foreign_object(Element object);

/// Text passes only if none of it shows. In a clip path, text counts even without a fill or a stroke.
void check_text(Element text, const Style& style, Element instance_root, bool is_in_clip, StyleSheet& sheet);

} // namespace seedreel::svg
