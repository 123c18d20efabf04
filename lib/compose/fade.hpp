#pragma once

#include "draw/geometry.hpp"
#include "image/plate.hpp"

namespace seedreel {

/// The stage that fades a drawn picture into its background, as between two rounds of pipes. A change reaches
/// only its own pixels.
class Fade {
public:
    static constexpr int bytes_per_pixel = sizeof(Premultiplied);

    /// The background is opaque or transparent.
    Plate<Premultiplied> operator()(const Plate<Premultiplied>& picture, const FadeMask& mask,
                                    Color background);

private:
    StageOutput<Premultiplied, std::pair<FadeMask, Color>> output_;
};

} // namespace seedreel
