#pragma once

#include "gl/api.hpp"

#include <array>
#include <cstdint>
#include <span>

namespace seedreel::gl {

/// The fragment shaders in shaders/.
enum class Shader : std::uint8_t { slab, outline, ribbon, solid };
inline constexpr std::size_t shader_count = 4;

/// A compiled shader and its vertex buffer. A vertex is x and y in sixteenths of a pixel, followed by
/// the shader's attribute words.
class Program {
public:
    using Uniform = std::array<GLint, 4>;

    /// Throws MachineError if Mesa refuses the source.
    explicit Program(Shader shader);

    void load(std::span<const std::int32_t> triangles, const Uniform& look);
    /// Draws what was loaded on the bound canvas. The uniforms are described in common.glsl.
    void draw(const Uniform& place) const;

private:
    Handle program_;
    Handle layout_;
    Handle buffer_;
    GLint place_ = 0;
    GLint look_ = 0;
    int words_ = 0;
    GLsizei vertices_ = 0;
};

} // namespace seedreel::gl
