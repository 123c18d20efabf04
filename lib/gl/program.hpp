#pragma once

#include "gl/api.hpp"

#include <array>
#include <compare>
#include <cstdint>
#include <span>

namespace seedreel::gl {

/// A fragment shader in shaders/, with the choices that are compiled into it.
struct Shader {
    enum File : std::uint8_t { slab, outline, ribbon, solid };

    File file = slab;
    int style = 0;
    bool hard_edges = false;

    friend auto operator<=>(const Shader&, const Shader&) = default;
};

/// A compiled shader and its vertex buffer. A vertex is x and y in sixteenths of a pixel, followed by
/// the shader's attribute words.
class Program {
public:
    /// Throws MachineError if Mesa refuses the source.
    explicit Program(Shader shader);

    void load(std::span<const std::int32_t> triangles);
    /// Draws what was loaded on the bound canvas. `place` is described in vertex.glsl.
    void draw(const std::array<GLint, 4>& place) const;

private:
    Handle program_;
    Handle layout_;
    Handle buffer_;
    GLint place_ = 0;
    int words_ = 0;
    GLsizei vertices_ = 0;
};

} // namespace seedreel::gl
