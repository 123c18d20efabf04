#pragma once

#include "check/verify/picture/thumbnail.hpp"

namespace seedreel {

/// Returns `source` with its colours changed as they are in `result`, such as by tone mapping. The change is
/// one smooth function of colour for the whole picture, so it cannot imitate a fault in a part of it.
Thumbnail recolored_like(const Thumbnail& source, const Thumbnail& result);

} // namespace seedreel
