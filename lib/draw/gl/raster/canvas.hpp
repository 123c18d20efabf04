#pragma once

#include "core/image/cells.hpp"
#include "core/image/image.hpp"
#include "draw/gl/context/backend.hpp"

#include <array>
#include <vector>

namespace seedreel::gl {

/// The positions of the four samples in each texel of a canvas. One fragment shades all four. llvmpipe spends
/// its time on the latency of dependent operations and on the overhead of each fragment, so four samples cost
/// about as much as two.
///
/// The samples form a square around the texel's centre. They lie at `first`, and at `first` moved by `right`,
/// by `down` and by both.
struct Sampling {
    using Offset = std::array<int, 2>;

    /// The length of a texel's side, in pixels.
    int pitch = 0;
    /// The spacing of the lattice that the samples lie on, in sixteenths of a pixel.
    int step = 0;
    /// The first sample's offset from the texel's top left corner, in sixteenths of a pixel.
    Offset first{};
    /// The offsets from the first sample to the second (`right`) and to the third (`down`), in units of
    /// `step`.
    Offset right{};
    Offset down{};

    /// Returns the texels that overlap `area`, which is in pixels and must have no negative coordinate.
    [[nodiscard]] Rect texels(Rect area) const { return cells_covering(area, {pitch, pitch}); }
    [[nodiscard]] int samples_per_pixel() const { return pitch == 1 ? 4 : 1; }

    friend auto operator<=>(const Sampling&, const Sampling&) = default;
};

/// The sampling with one sample at the centre of each pixel, so that a texel covers 2x2 pixels.
inline constexpr Sampling pixel_centres{2, 16, {8, 8}, {1, 0}, {0, 1}};

/// The sampling for antialiased solids. A texel is one pixel with four samples, of which no two share a row
/// or a column.
inline constexpr Sampling rotated_grid{1, 4, {6, 2}, {2, 1}, {-1, 2}};

/// The size of the tiles in which dynamic shapes are drawn. A canvas of this size stays in the processor's
/// cache, since it takes half a megabyte for flat shapes. The size is also a whole number of ChangeMap
/// blocks.
inline constexpr Size small_tile{480, 272};

/// A render target, with one 32-bit word for each sample, which GL neither converts nor blends. For flat
/// shapes the word is a colour with premultiplied alpha. For solids it is the key that visibility.glsl
/// describes. Areas are given in pixels, and are rounded outwards to whole texels.
///
/// The canvas is split into two textures, called halves. One holds each texel's first two samples, and the
/// other holds its last two. This is because llvmpipe is slow to clear or mask a texel of four words.
class Canvas {
public:
    struct Format {
        /// The canvas's size in pixels, which is at most 4,096 on each side.
        Size size;
        Sampling sampling = pixel_centres;
        /// Whether there is a third texture, with one byte of a face's id for each sample.
        bool has_face_ids = false;
    };

    /// Allocates the canvas, and throws MachineError if there is not enough memory.
    explicit Canvas(const Format& format);

    [[nodiscard]] const Format& format() const { return format_; }

    /// Makes this canvas the target for drawing.
    void bind() const;
    void clear(Color color) const;
    void clear(Rect area, Color color) const;
    /// Copies samples into `area` from the canvas `from`. The source area has the same size, and its top left
    /// corner is at `left` and `top`.
    void copy(Rect area, const Canvas& from, int left, int top) const;
    /// Copies texels of one texture to `words`. Textures 0 and 1 are the halves, with two words for each
    /// texel. Texture 2 holds the faces' ids, with one word for each texel. `stride` is the length of a
    /// row of `words`, in texels.
    void read(std::size_t texture, Rect texels, void* words, int stride) const;

private:
    Format format_;
    Handle framebuffer_;
    std::vector<Handle> textures_;
};

/// Copies the pixels of flat shapes from a canvas to an image.
///
/// The canvas holds `tile`, a part of the frame. `area` is the part of that tile to read, and its top left
/// corner must have even coordinates. `corner` points to where that corner goes in an image with pixels of
/// four bytes, and `stride` is that image's row length in pixels.
void resolve(const Canvas& canvas, Rect tile, Rect area, void* corner, int stride);

/// Returns the parts of `areas` that lie in `tile`, or the whole tile if that is faster to copy.
std::vector<Rect> parts_in(Rect tile, std::span<const Rect> areas);

} // namespace seedreel::gl
