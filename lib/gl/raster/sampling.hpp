#pragma once

#include "image/image.hpp"

#include <array>

namespace seedreel::gl {

/// Each texel of a canvas holds four samples, and one fragment shades them all: llvmpipe's time goes on
/// waiting for one chain of results and on the work around each fragment, so four cost about as much as two.
///
/// The samples lie on a lattice, at `first`, and then on by `right`, by `down` and by both. They form a
/// square around the texel's centre.
struct Sampling {
    using Offset = std::array<int, 2>;

    /// Pixels along a texel's side.
    int pitch = 0;
    /// These two are in sixteenths of a pixel, and `first` is from the texel's corner.
    int step = 0;
    Offset first{};
    /// In steps.
    Offset right{};
    Offset down{};

    /// The texels that hold any of `area`, which has no negative coordinate.
    [[nodiscard]] Rect texels(Rect area) const {
        return {area.left / pitch, area.top / pitch, (area.right + pitch - 1) / pitch,
                (area.bottom + pitch - 1) / pitch};
    }

    friend auto operator<=>(const Sampling&, const Sampling&) = default;
};

/// The centres of two by two pixels.
inline constexpr Sampling pixel_centres{2, 16, {8, 8}, {1, 0}, {0, 1}};

/// Four points in one pixel, of which no two share a row or a column.
inline constexpr Sampling rotated_grid{1, 4, {6, 2}, {2, 1}, {-1, 2}};

} // namespace seedreel::gl
