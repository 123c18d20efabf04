#pragma once

#include "io/image/svg/attributes.hpp"

#include <span>

namespace seedreel::svg {

/// Writes a gradient with all that it takes from its templates. `chain` is the gradient, followed by those
/// that its href leads to.
void write_gradient(std::span<const Element> chain, const StyleLookup& style_of, Element output);

/// Whether a written gradient has no length, or is so thin or so far away that Cairo's fixed-point numbers
/// would overflow.
bool is_degenerate_gradient(Element gradient, const Placement& placement);

/// Rewrites a gradient for which `is_degenerate_gradient` is true as one that looks the same and that Cairo
/// can draw: one colour, or a sharp edge between two.
void simplify_degenerate_gradient(Element gradient, const Placement& placement);

} // namespace seedreel::svg
