#pragma once

#include <compare>
#include <cstdint>
#include <string>

namespace seedreel::gl {

#include "draw/gl/shaders/inputs.glsl"

/// A fragment shader in shaders/, with the choices that are compiled into it.
struct Shader {
    enum File : std::uint8_t { outline, ribbon, silk, solid, surface };

    /// How a polygon's inputs reach one file.
    struct Layout {
        std::string name;
        /// How many steps of its planes' x and y make a pixel.
        int steps;
        /// The most that one polygon can have: 3 or 4.
        int edges;
        /// The rest come from its struct in inputs.glsl: the words in it, and how many planes it begins with.
        int words = 0;
        int planes = 0;
        /// GLSL that defines INPUTS, the struct as it is unpacked from the vertex attributes.
        std::string unpacking;

        /// Vertex attributes are vectors of four words. The inputs are followed by a plane for each edge.
        [[nodiscard]] int vectors() const { return (words + 3 * edges + 3) / 4; }
    };

    File file = outline;
    int style = 0;
    bool hard_edges = false;
    /// Whether all that it draws over is opaque.
    bool opaque = false;
    /// Whether it draws on nothing, to be put over layers.
    bool matte = false;

    [[nodiscard]] const Layout& layout() const;
    friend auto operator<=>(const Shader&, const Shader&) = default;
};

} // namespace seedreel::gl
