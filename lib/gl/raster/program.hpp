#pragma once

#include "gl/context/api.hpp"
#include "gl/raster/batch.hpp"

namespace seedreel::gl {

/// A compiled shader and its buffers.
class Program {
public:
    /// Throws MachineError if Mesa refuses the source.
    Program(Shader shader, const Sampling& sampling);

    /// Draws on the bound canvas.
    void draw(const Batch& batch) const;

private:
    Handle program_;
    Handle layout_;
    Handle positions_;
    Handle attributes_;
    Handle indices_;
};

} // namespace seedreel::gl
