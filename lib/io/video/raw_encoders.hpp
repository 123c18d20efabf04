// Uncompressed frames, for a pipe.
#pragma once

#include "io/encoder.hpp"

namespace seedreel {

/// YUV4MPEG2, whose first line is the stream's header.
std::unique_ptr<Encoder> make_y4m_encoder(EncoderSetup setup);
/// Bare pixels.
std::unique_ptr<Encoder> make_rgba_encoder(EncoderSetup setup);

} // namespace seedreel
