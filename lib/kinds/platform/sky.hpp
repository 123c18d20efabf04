#pragma once

#include "draw/draw_list.hpp"
#include "kinds/platform/parallax.hpp"
#include "kinds/platform/theme.hpp"

namespace seedreel::platform {

/// The gradient, the sun or moon, and any stars. `horizon` is in the frame's pixels, and `scale` is the
/// size there of a design pixel.
void add_sky(const Theme& theme, Size size, double horizon, double scale, Random random, Shapes& shapes);

/// Clouds between the frame's top and `lowest`, in its pixels.
void add_clouds(const Theme& theme, Size size, double lowest, double scale, const Parallax& layer,
                Random random, Shapes& shapes);

} // namespace seedreel::platform
