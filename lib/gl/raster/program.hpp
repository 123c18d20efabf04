#pragma once

#include "gl/context/api.hpp"
#include "gl/raster/triangle_batch.hpp"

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

} // namespace seedreel::gl
