#pragma once

#include "image/path.hpp"

#include <optional>
#include <string>

namespace seedreel {

// NOLINTBEGIN(readability-redundant-member-init): literals may leave the later members out
/// A glyph, or one colour of it, as it is to be painted.
struct Ink {
    /// Closed loops. Without a colour, they take the text's.
    std::vector<Curve> curves;
    std::optional<Color> color = std::nullopt;
    /// For a bitmap glyph, a PNG file and where it lies.
    std::string png = {};
    Bounds png_bounds = {};
    /// Whether it is one of a stack, whose order matters.
    bool is_layer = false;
    /// Which of its text's letters and words it is part of, in the order of reading.
    std::size_t letter = 0;
    std::size_t word = 0;

    /// Gives each point the place `move(point)`, which must keep upright what is upright.
    template <class Move> void transform(const Move& move) {
        for (Curve& curve : curves) {
            std::ranges::transform(curve, curve.begin(), move);
        }
        png_bounds = {move(png_bounds.corner),
                      move(png_bounds.corner + png_bounds.size) - move(png_bounds.corner)};
    }
};
// NOLINTEND(readability-redundant-member-init)

} // namespace seedreel
