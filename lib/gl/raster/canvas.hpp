#pragma once

#include "gl/context/api.hpp"
#include "gl/raster/sampling.hpp"

#include <vector>

namespace seedreel::gl {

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

} // namespace seedreel::gl
