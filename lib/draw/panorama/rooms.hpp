#pragma once

#include "core/base/text.hpp"
#include "draw/panorama/panorama.hpp"

#include <memory>

namespace seedreel {

/// Returns the names of the built-in panoramas, which need no file.
Words room_names();
/// Returns a built-in panorama, which is made on first use and then cached. `name` must be one of
/// `room_names()`.
std::shared_ptr<const Panorama> room_named(const std::string& name);

} // namespace seedreel
