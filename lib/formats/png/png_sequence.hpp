#pragma once

#include "formats/encoder.hpp"

namespace seedreel {

/// Each packet is a whole PNG file, and is shown at its frame's position.
std::unique_ptr<Encoder> make_png_encoder(EncoderSetup setup);

} // namespace seedreel
