#pragma once

#include "draw/gl/raster/face_batch.hpp"
#include "draw/gl/raster/rasterizer.hpp"
#include "draw/gl/tessellate/solids.hpp"

namespace seedreel::gl {

/// What the samples of one block see. Each array has one plane for each sample of a pixel.
struct VisibleFaces {
    using Planes = std::array<AlignedArray<std::uint32_t, block_pixels>, most_samples_per_pixel>;

    /// The block's place in the frame.
    Rect block;
    /// The depth in Q23 of the nearest face, or 0 where there is none.
    Planes depths;
    /// The nearest face's id, which is its index in `surfaces`.
    Planes face_ids;
    const FaceSurface* surfaces = nullptr;
};

/// Has Mesa find the depth and the id of the face that each sample of a tile sees.
class VisibilityBuffer {
public:
    using Visit = std::function<void(const VisibleFaces&)>;

    VisibilityBuffer(Rasterizer& rasterizer, const Sampling& sampling, Size frame);

    /// Draws the polygons that touch `tile`, starting with the one at index `first`, for as long as there are
    /// ids left for their faces. Returns the index of the first polygon that it did not reach. Afterwards
    /// only `parts` of the tile may be read.
    std::size_t draw(const Polygons& polygons, std::size_t first, Rect tile, std::span<const Rect> parts);

    /// Reads a part of the tile back from Mesa, and calls `visit` for each block of it that sees any face.
    void read(Rect part, const Visit& visit);

private:
    void add(const Polygons& polygons, const Polygons::Polygon& polygon, int face_id);
    void read_strip(Rect strip, const Visit& visit);

    Rasterizer& rasterizer_;
    Canvas canvas_;
    Rect tile_;
    /// The surface of each face of the tile, by its id.
    std::vector<FaceSurface> surfaces_;
    /// Faces and balls alternate in a scene, but they may be drawn in any order, so each has one batch.
    FaceBatch faces_;
    TriangleBatch balls_;
    /// One strip of each of the canvas's three textures.
    std::array<std::vector<std::uint32_t>, 3> strips_;
    VisibleFaces visible_{};
};

} // namespace seedreel::gl
