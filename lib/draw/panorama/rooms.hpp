#pragma once

#include "core/base/text.hpp"
#include "draw/panorama/panorama.hpp"

#include <memory>

namespace seedreel {

/// The panoramas that need no file.
Words room_names();
/// The name must be one of those. Each is made once.
std::shared_ptr<const Panorama> room_named(const std::string& name);

} // namespace seedreel
