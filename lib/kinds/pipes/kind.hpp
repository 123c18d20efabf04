#pragma once

#include "scene/kind.hpp"

namespace seedreel::pipes {

std::unique_ptr<Model> make_model();

} // namespace seedreel::pipes
