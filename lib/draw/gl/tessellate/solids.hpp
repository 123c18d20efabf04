#pragma once

// What the polygons of solids carry. Mesa gets only the shader's inputs, and finds which face each sample
// sees. The CPU then shades the sample from that face's FaceSurface.

#include "draw/geometry/draw_list.hpp"
#include "draw/geometry/samples.hpp"
#include "draw/gl/tessellate/shader.hpp"

namespace seedreel::gl {

/// The normal and the colour of one triangle or ball, as four plane equations in eighths of a pixel. The
/// first three give the normal in the ViewBasis in Q28: x is right, y is up, and z is towards the eye. The
/// fourth is constant, and gives the colour.
struct FaceSurface {
    using Values = std::array<std::uint32_t, 4>;
    Values base{};
    Values dx{};
    Values dy{};
};

/// The alpha of a FaceSurface's colour is this for a ball, and 255 for a triangle. A ball has no plane for z.
inline constexpr std::uint8_t ball_alpha = 0;

/// The attributes of a polygon for Shader::face. A polygon with three corners uses only the first surface.
struct FaceAttributes {
    FaceInputs inputs{};
    std::array<FaceSurface, 2> surfaces;
};

/// The attributes of a polygon for Shader::ball.
struct BallAttributes {
    BallInputs inputs{};
    FaceSurface surface;
};

SampleContent sample_content_of(const DrawList& list);

} // namespace seedreel::gl
