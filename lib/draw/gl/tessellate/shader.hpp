#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <string>

namespace seedreel::gl {

#include "draw/gl/shaders/inputs.glsl"

/// Identifies a fragment shader: a file in draw/gl/shaders, and the options that are compiled into it.
struct Shader {
    enum File : std::uint8_t { outline, ribbon, silk, face, ball };

    /// Describes how a polygon's inputs are packed into vertex attributes for one shader file.
    struct Layout {
        std::string name;
        /// The number of units per pixel in the x and y of the shader's input planes.
        int steps;
        /// The most edges that one polygon can have for this shader: 3 or 4. It is 0 for face.glsl, whose
        /// inputs hold their edges themselves.
        int edges;
        /// The number of 32-bit words in the shader's struct in inputs.glsl.
        int words = 0;
        /// The number of Plane members at the start of the shader's struct in inputs.glsl.
        int planes = 0;
        /// GLSL source that defines the macros PIECE (the struct's type), INPUTS (its value, unpacked from
        /// the vertex attributes), and EDGE_0 and so on (the polygon's edges).
        std::string unpacking;

        /// Returns the number of vertex attributes, which have four words each. They hold the inputs,
        /// followed by one plane for each edge.
        [[nodiscard]] int vectors() const { return (words + 3 * edges + 3) / 4; }
        /// Returns the number of words from one vertex's attributes to the next one's. A primitive uses only
        /// those of its first vertex, so the vertices' records overlap. It has a vertex for each edge, or is
        /// a line with two.
        [[nodiscard]] std::size_t stride() const {
            const int vertices = std::max(edges, 2);
            return static_cast<std::size_t>((4 * vectors() + vertices - 1) / vertices);
        }
    };

    File file = outline;
    int style = 0;
    bool hard_edges = false;
    /// Whether everything that the shader draws over is opaque.
    bool opaque = false;
    /// Whether the shader draws on a transparent background, to be composited over layers.
    bool matte = false;

    [[nodiscard]] const Layout& layout() const;
    friend auto operator<=>(const Shader&, const Shader&) = default;
};

} // namespace seedreel::gl
