#pragma once

#include "io/encoder.hpp"

namespace seedreel {

/// Every encoder runs this many threads on every machine, since the count changes its bytes.
inline constexpr int encoder_threads = 4;

/// Returns a libav encoder for any output type that has codecs. Each stream that it makes is self-contained,
/// and refers to no frame of another stream.
std::unique_ptr<Encoder> make_video_encoder(EncoderSetup setup);

/// Returns the name of the libav encoder that would be used, or an empty string if this FFmpeg has none.
std::string encoder_name(Codec codec, Size size, Chroma chroma);
/// Returns the name of the libav encoder for an encoding. Throws a MachineError if this FFmpeg has none.
std::string require_encoder(const Encoding& encoding);
/// Checks that an encoding will work, before anything is drawn. Throws a MachineError if libav or the encoder
/// is missing, and an InputError with the encoder's reason if it refuses the settings. No other thread may
/// write to standard error meanwhile.
void try_encoder(const Encoding& encoding);
/// Returns the stream header that this machine's encoder makes for an encoding, by opening the encoder.
StreamHeader expected_header(const Encoding& encoding);
/// Returns FFmpeg's version. Throws a MachineError unless all of its libraries load.
std::string libav_version();

} // namespace seedreel
