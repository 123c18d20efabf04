#pragma once

#include "kinds/platform/theme.hpp"

namespace seedreel::platform {

/// A theme with the plants and the time of day of `base`, in a few colours of the user's, whose order does
/// not matter. Each of them appears exactly.
Theme recolored(const Theme& base, std::span<const Color> colors);

} // namespace seedreel::platform
