#pragma once

#include "gl/canvas.hpp"
#include "gl/polygons.hpp"
#include "gl/program.hpp"

#include <map>

namespace seedreel::gl {

/// Has Mesa draw polygons, in order.
class Painter {
public:
    Painter();

    /// The canvas holds `tile`, a part of the polygons' sheet with an even corner.
    void paint(const Polygons& polygons, const Canvas& canvas, Rect tile);

private:
    void add(const Polygons& polygons, const Polygons::Polygon& polygon, const Canvas& canvas, Rect tile);
    void flush(const Canvas& canvas);
    const Canvas& swatch(const Paint& paint, const Polygons& user);

    std::map<std::pair<Shader, Sampling>, Program> programs_;
    /// Narrow canvases, each filled with one paint: by its colours, its ends and the sheet's rows.
    std::map<std::tuple<Word, Word, double, double, int, int>, Canvas> swatches_;
    Shader shader_;
    Batch batch_;
};

} // namespace seedreel::gl
