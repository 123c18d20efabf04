#pragma once

#include "text/font.hpp"

#include <cstdint>

namespace seedreel {

enum class Weight : std::uint8_t { light, regular, semibold, bold, extrabold };

/// Open Sans 1.10, from the folder SEEDREEL_FONT_DIR or else Debian's. Throws a MachineError if the file is
/// missing, or is another version, which would give other pixels.
std::shared_ptr<const Font> default_font(Weight weight);

/// DejaVu Sans 2.37, which draws what a text's own fonts lack. It is found and checked in the same way.
const Font& fallback_font();

} // namespace seedreel
