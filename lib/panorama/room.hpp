#pragma once

#include "base/float_math.hpp"

#include <vector>

namespace seedreel {

/// A room is a box around the eye, from here to there.
inline constexpr Float3 room_low{-4, -2, -4};
inline constexpr Float3 room_high{4, 2.5F, 4};

// NOLINTBEGIN(readability-redundant-member-init): literals may leave the later members out
/// A coat of paint on those parts of the walls, the floor and the ceiling that lie within a box.
struct Coat {
    Float3 low;
    Float3 high;
    /// The colour goes from the first at the box's bottom to the second at its top.
    Float3 bottom;
    Float3 top = bottom;
    /// Along each axis where `pitch` is not 0, it comes in panes that fill this share of it. Each pane is
    /// darkened by a share of up to `variety`.
    Float3 pitch = {};
    float fill = 1;
    float variety = 0;
};
// NOLINTEND(readability-redundant-member-init)

/// A small round lamp, which also lights the paint around it. `power` is the light that it gives a surface
/// which faces it from the room's middle.
struct Bulb {
    Float3 place;
    Float3 power;
    float radius = 0.06F;
};

struct RoomPlan {
    /// Later coats cover earlier ones.
    std::vector<Coat> coats;
    std::vector<Bulb> bulbs;

    /// What the eye sees along a unit vector.
    [[nodiscard]] Float3 radiance(Float3 ray) const;
};

} // namespace seedreel
