#pragma once

#include "io/encoder.hpp"
#include "io/video/libav.hpp"

namespace seedreel {

// This file chooses the libav encoder for an Encoding, and sets it up.

/// This CRF asks VP9 for lossless coding. Users cannot give it.
inline constexpr int lossless_crf = 0;

/// Opens the libav encoder for an encoding. Throws a MachineError if this FFmpeg has no such encoder, or if
/// the encoder will not start. With `verbose`, the encoder writes its reason to standard error.
av::CodecPointer open_codec(const Encoding& encoding, int cores, bool verbose = false);
/// Drains an SVT-AV1 encoder, which can hang if it is closed before it has delivered the end of its stream.
/// It does nothing for other encoders. `is_empty` says that the encoder was sent no frame.
void prepare_to_close(AVCodecContext& codec, const Encoding& encoding, bool is_empty);
StreamHeader header_of(const AVCodecContext& codec);
/// Returns the encoded alpha that VP9 attaches to a packet. The result is empty for other codecs.
std::string_view alpha_of(const AVPacket& packet);

template <class Tagged> void tag_colors(Tagged& tagged, const VideoFormat& format) {
    const ColorTags tags = tags_of(format.color);
    tagged.color_range = format.range == SampleRange::full ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    tagged.color_primaries = static_cast<AVColorPrimaries>(tags.primaries);
    tagged.color_trc = static_cast<AVColorTransferCharacteristic>(tags.transfer);
    if constexpr (std::is_same_v<Tagged, AVCodecParameters>) {
        tagged.color_space = static_cast<AVColorSpace>(tags.matrix);
    } else {
        tagged.colorspace = static_cast<AVColorSpace>(tags.matrix);
    }
}

inline AVFieldOrder field_order(Interlace interlace) {
    return std::array{AV_FIELD_PROGRESSIVE, AV_FIELD_TT, AV_FIELD_BB}[static_cast<std::size_t>(interlace)];
}

} // namespace seedreel
