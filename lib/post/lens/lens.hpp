#pragma once

#include "core/params/fields.hpp"
#include "core/params/keys.hpp"

namespace seedreel {

/// The settings in a scene's table [lens]. With the default values, the lens changes no pixel.
struct Lens {
    double bloom = 0;
    /// The radius by which depth of field blurs an infinitely distant point, as a fraction of the frame's
    /// short side.
    double aperture = 0;
    Between<std::optional<double>> focus;
    /// The shutter angle for motion blur, in degrees. At 360, the shutter is open for a whole frame.
    double shutter = 0;
    int shutter_samples = 8;
    double vignette = 0;
    double dither = 0;
    bool highlights = false;
    /// The change of exposure, in stops. Each stop doubles the light.
    double exposure = 0;
    double contrast = 1;
    double saturation = 1;

    Keys keys();

    [[nodiscard]] bool is_graded() const { return exposure != 0 || contrast != 1 || saturation != 1; }
    /// Returns the distance that is in focus. `usual` is the distance to use where the key `focus` is "auto".
    [[nodiscard]] double focus_distance(double usual) const;
};

} // namespace seedreel
