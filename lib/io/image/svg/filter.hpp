#pragma once

#include "io/image/svg/attributes.hpp"
#include "io/image/svg/embedded_images.hpp"

namespace seedreel::svg {

/// Writes a <filter> for one element that uses it, in the primitives that librsvg draws as a browser does.
void write_filter(Element filter, const StyleLookup& style_of, EmbeddedImages& images,
                  const Placement& placement, Element output);

/// Writes a <filter> for a CSS filter function other than opacity(). librsvg has these functions, but applies
/// them in linear light, where a browser uses sRGB.
void write_filter_function(const FunctionCall& call, const Style& style, const Placement& placement,
                           Element output);

} // namespace seedreel::svg
