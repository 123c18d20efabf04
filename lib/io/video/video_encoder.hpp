#pragma once

#include "io/encoder.hpp"

namespace seedreel {

/// Every encoder runs this many threads on every machine, since the count changes its bytes.
inline constexpr int encoder_threads = 4;

/// For any type with codecs. Each stream that it makes is closed: it refers to no other.
std::unique_ptr<Encoder> make_video_encoder(EncoderSetup setup);

/// The libav encoder that would be used; empty if this FFmpeg has none.
std::string encoder_name(Codec codec, Size size, Chroma chroma);
/// The same, but throws a MachineError if there is none.
std::string require_encoder(const Encoding& encoding);
/// Throws a MachineError if libav or the encoder is missing, and an InputError with the encoder's own reason
/// if it will not accept the encoding. No other thread may write to standard error meanwhile.
void try_encoder(const Encoding& encoding);
/// The header that this machine's encoder gives such a stream.
StreamHeader expected_header(const Encoding& encoding);
/// Throws a MachineError unless all of its libraries load.
std::string libav_version();

} // namespace seedreel
