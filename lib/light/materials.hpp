#pragma once

// How each material answers the studio's light. Directions are in the light's axes, and colours are linear
// until they are encoded as sRGB levels from 0 to 255.

#include "draw/solid_shapes.hpp"
#include "light/occlusion.hpp"

namespace seedreel {

/// The room around the solids: soft boxes on a grey ceiling, over a floor of the background's colour. It
/// turns with the key light.
struct Room {
    Float3 up;
    /// Level directions: towards the key light, and at right angles to that.
    Float3 ahead;
    Float3 side;
    Float3 background;
    /// The backdrop's normal, or zero if there is none.
    Float3 backdrop;
    Material material = Material::plastic;
    float roughness = 0;
};

/// All that is known of each point.
struct LitPoints : SurfacePoints {
    PointTriples albedo{};
    PointTriples to_eye{};
    /// The mirrored ray, and how much roughness and the size of a pixel spread it.
    PointTriples reflection{};
    PointValues spread{};
    PointValues key_light{};
    Blockage sky;
    /// Only for metal.
    Blockage mirrored;
};

void shade_solids(const Room& room, const LitPoints& points, PointTriples& levels);

/// By how many levels the backdrop differs from the background. It needs only `key_light` and `sky`.
void shade_backdrop(const Room& room, const LitPoints& points, PointTriples& change);

} // namespace seedreel
