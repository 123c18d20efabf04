#pragma once

#include "draw/geometry.hpp"
#include "image/light.hpp"
#include "image/plate.hpp"

namespace seedreel {

/// The stage that gives the lens a whole picture in Light. A change reaches only its own pixels.
class LightUnderlay {
public:
    static constexpr int bytes_per_pixel = sizeof(Light);

    /// Does for a studio's light what Fade and Underlay do for colours.
    Plate<Light> operator()(const Plate<Light>& picture, const FadeMask& mask, Color background,
                            const std::optional<Plate<Color>>& underlay);
    /// For any other picture: the light that the tone curve takes back to it.
    Plate<Light> operator()(const Plate<Color>& picture);

private:
    StageOutput<Light, std::pair<FadeMask, Color>> output_;
};

} // namespace seedreel
