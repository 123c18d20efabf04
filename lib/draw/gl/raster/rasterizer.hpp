#pragma once

#include "draw/gl/context/backend.hpp"
#include "draw/gl/raster/canvas.hpp"
#include "draw/gl/raster/triangle_batch.hpp"
#include "draw/gl/tessellate/polygons.hpp"

#include <map>

namespace seedreel::gl {

/// A compiled shader and its buffers.
class Program {
public:
    /// Throws MachineError if Mesa refuses the source.
    Program(Shader shader, const Sampling& sampling);

    /// Draws on the bound canvas.
    void draw(const TriangleBatch& batch) const;

private:
    Handle program_;
    Handle layout_;
    Handle positions_;
    Handle attributes_;
    Handle indices_;
};

/// Has Mesa draw polygons on a canvas, in order. It batches them, and keeps the compiled shaders.
class Rasterizer {
public:
    Rasterizer();

    /// The canvas holds `tile`, a part of the polygons' region with an even corner.
    void draw(const Polygons& polygons, const Canvas& canvas, Rect tile) {
        draw(polygons, canvas, tile, tile);
    }
    /// The same, but only inside `clip`, a part of the tile that is whole texels.
    void draw(const Polygons& polygons, const Canvas& canvas, Rect tile, Rect clip);

private:
    void add(const Polygons& polygons, const Polygons::Polygon& polygon, const Canvas& canvas, Rect tile);
    void flush(const Canvas& canvas);
    const Canvas& fill_strip(const Paint& paint, const Polygons& user);

    std::map<std::pair<Shader, Sampling>, Program> programs_;
    /// Narrow canvases, each filled with one paint: by its colours, its ends and the region's rows.
    std::map<std::tuple<Word, Word, double, double, int, int>, Canvas> fill_strips_;
    /// In texels, while only a part of the tile is to be drawn.
    std::optional<Rect> scissor_;
    Shader shader_;
    TriangleBatch batch_;
};

} // namespace seedreel::gl
