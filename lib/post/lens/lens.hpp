#pragma once

#include "core/params/fields.hpp"
#include "core/params/keys.hpp"

namespace seedreel {

/// The table [lens]. With its defaults, it changes no pixel.
struct Lens {
    double bloom = 0;
    /// The radius of the blur of what is infinitely far, as a share of the frame's short side.
    double aperture = 0;
    Between<std::optional<double>> focus;
    /// In degrees.
    double shutter = 0;
    int shutter_samples = 8;
    double vignette = 0;
    double dither = 0;
    bool highlights = false;
    /// In stops.
    double exposure = 0;
    double contrast = 1;
    double saturation = 1;

    Keys keys();

    [[nodiscard]] bool is_graded() const { return exposure != 0 || contrast != 1 || saturation != 1; }
    /// `usual` is what "auto" stands for.
    [[nodiscard]] double focus_distance(double usual) const;
};

} // namespace seedreel
