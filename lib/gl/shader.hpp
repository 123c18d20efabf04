#pragma once

#include <array>
#include <compare>
#include <cstdint>

namespace seedreel::gl {

/// A fragment shader in shaders/, with the choices that are compiled into it.
struct Shader {
    enum File : std::uint8_t { outline, ribbon, solid };

    /// A file's name, and what it takes for each polygon.
    struct Layout {
        const char* name;
        /// Groups of four words, not counting the edges.
        int groups;
        /// This many of them begin with a plane over the frame, which takes `steps` steps to a pixel.
        int planes;
        int steps;
        /// The most that one polygon can have: 3 or 4.
        int edges;
    };

    File file = outline;
    std::uint8_t style = 0;
    bool hard_edges = false;
    /// Whether all that it draws over is opaque.
    bool opaque = false;

    [[nodiscard]] Layout layout() const {
        constexpr std::array<Layout, 3> layouts{
            {{"outline", 5, 4, 1, 4}, {"ribbon", 6, 3, 1, 4}, {"solid", 3, 3, 8, 3}}};
        return layouts[file];
    }

    friend auto operator<=>(const Shader&, const Shader&) = default;
};

} // namespace seedreel::gl
