// These encoders write uncompressed frames, as for a pipe.
#pragma once

#include "io/encoder.hpp"

namespace seedreel {

/// Returns an encoder for YUV4MPEG2. The format's first line is in the `parameter_sets` of the stream's
/// header.
std::unique_ptr<Encoder> make_y4m_encoder(EncoderSetup setup);
/// Returns an encoder whose packets are the frames' 8-bit RGBA pixels, with no header.
std::unique_ptr<Encoder> make_rgba_encoder(EncoderSetup setup);

} // namespace seedreel
