#pragma once

#include "scene/kind.hpp"

namespace seedreel::worms {

std::unique_ptr<Model> make_model();

} // namespace seedreel::worms
