#pragma once

#include "draw/gl/raster/visibility_buffer.hpp"

namespace seedreel::gl {

/// Shades the samples of solids on the CPU, in integers, once Mesa has found which face each of them sees.
struct SampleShader {
    /// Takes the SampleContent and the fog from `list`, which must have a space.
    SampleShader(const DrawList& list, const Sampling& sampling);

    /// Replaces each of `samples` for which `visible` has a nearer face. Returns whether it replaced any.
    bool shade(const VisibleFaces& visible, BlockSamples& samples) const;

    SampleContent content;
    /// The place of each of a pixel's samples, in eighths of a pixel from its top left corner.
    std::vector<Sampling::Offset> places;
    /// Whether the fog lowers alpha, so that the layers behind show through.
    bool is_matte;
    /// The fog's colour, with the fog's strength as its alpha.
    Color fog;
    /// The depth at which the fog's range begins, in Q23.
    int fog_near = 0;
    /// A right shift and then a factor in Q12, which turn a depth past `fog_near` into a Q12 fraction of the
    /// fog's range.
    int fog_shift = 0;
    int fog_gain = 0;
};

} // namespace seedreel::gl
