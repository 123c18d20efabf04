#pragma once

#include "draw/gl/context/backend.hpp"
#include "draw/gl/raster/canvas.hpp"
#include "draw/gl/raster/triangle_batch.hpp"
#include "draw/gl/tessellate/polygons.hpp"

#include <map>

namespace seedreel::gl {

/// A compiled shader program and its vertex buffers.
class Program {
public:
    /// Compiles and links a shader for one sampling. Throws MachineError if Mesa refuses the source.
    Program(Shader shader, const Sampling& sampling);

    /// Draws on the canvas that is currently bound.
    void draw(const Vertices& vertices) const;

private:
    Handle program_;
    Handle layout_;
    Handle positions_;
    Handle attributes_;
    Handle indices_;
};

/// Draws polygons on a canvas with Mesa, in order. It batches the polygons, and caches the compiled shaders.
class Rasterizer {
public:
    Rasterizer();

    /// Draws flat polygons on a canvas that holds `tile`. The tile is a part of the polygons' region, and its
    /// top left corner must have even coordinates.
    void draw(const Polygons& polygons, const Canvas& canvas, Rect tile);
    void draw(const Vertices& vertices, Shader shader, const Canvas& canvas);

private:
    void add(const Polygons& polygons, const Polygons::Polygon& polygon, const Canvas& canvas, Rect tile);
    void flush(const Canvas& canvas);
    const Canvas& fill_strip(const Paint& paint, const Polygons& user);

    std::map<std::pair<Shader, Sampling>, Program> programs_;
    /// A cache of narrow canvases, each filled with one paint, from which filled rectangles are copied. The
    /// key is the paint's two colours, the ends of its gradient, and the region's top and bottom.
    std::map<std::tuple<Word, Word, double, double, int, int>, Canvas> fill_strips_;
    Shader shader_;
    TriangleBatch batch_;
};

} // namespace seedreel::gl
