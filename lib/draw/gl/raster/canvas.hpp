#pragma once

#include "core/image/image.hpp"
#include "draw/gl/context/backend.hpp"

#include <array>
#include <vector>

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

/// A canvas of this size stays in the processor's cache: it is half a megabyte of flat colour. It also holds
/// whole blocks of a ChangeMap.
inline constexpr Size small_tile{480, 272};

/// What shapes are drawn on: a colour for each sample, and for solids a depth. Colours are whole words
/// with premultiplied alpha, which GL neither converts nor blends. Areas are in pixels, and grow to whole
/// texels.
///
/// A texel's first two samples are in one half of the canvas and its last two in the other, each half a
/// texture. llvmpipe is slow to clear or mask a texel of four words.
class Canvas {
public:
    struct Format {
        /// At most 4,096 a side.
        Size size;
        Sampling sampling = pixel_centres;
        bool depth = false;

        friend bool operator==(const Format&, const Format&) = default;
    };

    /// Throws MachineError if there is no memory for it.
    explicit Canvas(const Format& format);

    [[nodiscard]] const Format& format() const { return format_; }

    /// Makes it the target for drawing.
    void bind() const;
    void clear(Color color) const;
    void clear(Rect area, Color color) const;
    /// Fills `area` from the area of the same size whose corner is at `left` and `top` in `from`.
    void copy(Rect area, const Canvas& from, int left, int top) const;
    /// Copies out two colours for each texel of half 0 or 1, or two depths for 2 or 3. `stride` is in texels.
    void read(int half, Rect texels, void* pairs, int stride) const;

private:
    Format format_;
    Handle framebuffer_;
    /// The halves of the colours, then those of the depths.
    std::vector<Handle> textures_;
};

// From the samples on a canvas to the pixels of a frame. The canvas holds `tile`, a part of the frame,
// and `area` is a part of that tile with an even top left corner.

/// Reads the area into an image of any pixels of four bytes, which is `stride` of them wide and has the
/// area's corner at `corner`. Where a pixel has four samples, it is their mean.
void resolve(const Canvas& canvas, Rect tile, Rect area, void* corner, int stride);

} // namespace seedreel::gl
