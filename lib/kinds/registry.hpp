#pragma once

#include "scene/kind.hpp"

namespace seedreel {

Kinds all_kinds();

} // namespace seedreel
