#pragma once

#include "light/materials.hpp"

namespace seedreel {

/// Looks up what the points' materials need of the room's panorama. Their rays and spreads must be known, and
/// for metal what they mirror.
void look_up_panorama(const Room& room, Materials present, LitPoints& points);

} // namespace seedreel
