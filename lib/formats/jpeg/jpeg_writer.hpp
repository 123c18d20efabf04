#pragma once

#include "formats/encoder.hpp"

namespace seedreel {

/// Each packet is a whole JPEG file, and is shown at its frame's position.
std::unique_ptr<Encoder> make_jpeg_encoder(EncoderSetup setup);

} // namespace seedreel
