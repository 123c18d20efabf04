#pragma once

#include "scene/kind.hpp"

namespace seedreel::blank {

std::unique_ptr<Model> make_model();

} // namespace seedreel::blank
