#pragma once

#include "render/geometry_renderer.hpp"

namespace seedreel {

/// Draws geometry `factor` times as finely as the frame, and averages it in linear light. With a factor of 1
/// it only passes on what a GeometryRenderer draws.
///
/// A fine image that would be larger than a 4K frame is drawn one tile at a time, so memory is bounded.
/// Nothing is then kept from frame to frame.
template <class Pixel> class Supersampler {
public:
    /// `style` has the frame's own size.
    Supersampler(gl::Device& device, const DrawStyle& style, int factor);

    /// Draws a frame as GeometryRenderer does. The geometry must be made for the fine size.
    Plate<Pixel> draw(Geometry geometry, Color background, bool has_new_look);

    [[nodiscard]] ImageSpan<const InverseDepth> inverse_depth() const {
        return factor_ == 1 ? renderer_.inverse_depth() : inverse_depth_;
    }
    /// Returns the draw list of the last tile, which is at the fine size.
    [[nodiscard]] const DrawList& list() const { return renderer_.list(); }
    /// Returns the last geometry's space, with a camera for the whole frame at its own size. The geometry
    /// must have had a space.
    [[nodiscard]] Space frame_space() const;

private:
    /// Averages the changed parts of a tile's fine image into the frame, and marks them in `changes`.
    void average(const Plate<Pixel>& fine, Rect tile, ChangeMap& changes);

    int factor_;
    std::vector<Rect> tiles_;
    GeometryRenderer<Pixel> renderer_;
    ImageOf<Pixel> image_;
    ImageOf<InverseDepth> inverse_depth_;
};

extern template class Supersampler<Premultiplied>;
extern template class Supersampler<LinearRgba>;

/// Returns the size that a Supersampler draws at once, for a frame of `size`.
Size supersampled_tile_size(Size size, int factor);

} // namespace seedreel
