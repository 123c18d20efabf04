#pragma once

#include "scene/kind.hpp"

namespace seedreel::platform {

std::unique_ptr<Model> make_model();

} // namespace seedreel::platform
