#pragma once

// The features of shapes, images and the root element that librsvg would draw wrongly and that cannot be
// rewritten. Each function throws an InputError that names the feature.

#include "formats/artwork/svg/style.hpp"

namespace seedreel::svg {

void check_root(Element root, const Style& style);
void check_stroke(Element shape, const Style& style);
void check_image(const Style& style);
void check_foreign_object(Element object);

/// Text passes only if none of it shows. In a clip path, text counts even without a fill or a stroke.
void check_text(Element text, const Style& style, Element instance_root, bool is_in_clip, StyleSheet& sheet);

} // namespace seedreel::svg
