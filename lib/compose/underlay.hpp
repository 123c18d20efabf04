#pragma once

#include "image/plate.hpp"

namespace seedreel {

/// The stage that puts any underlay behind a drawn picture, and gives the result straight alpha. A change
/// reaches only its own pixels.
class Underlay {
public:
    static constexpr int bytes_per_pixel = sizeof(Color);

    /// `is_opaque` says that the result will have no see-through pixel.
    Plate<Color> operator()(const Plate<Premultiplied>& picture, const std::optional<Plate<Color>>& underlay,
                            bool is_opaque);

private:
    StageOutput<Color, std::pair<bool, bool>> output_;
};

} // namespace seedreel
