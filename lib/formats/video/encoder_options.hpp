// Which of libav's encoders serves an Encoding, and how it is set up.
#pragma once

#include "formats/encoder.hpp"
#include "formats/video/libav.hpp"

namespace seedreel {

/// Throws a MachineError if this FFmpeg has no encoder for it, or the encoder will not start.
/// With `verbose`, the encoder says why not on standard error.
av::CodecPointer open_codec(const Encoding& encoding, int cores, bool verbose = false);
/// SVT-AV1 can hang when it is closed before it has delivered the end of a stream. This ends its stream.
/// `is_empty` says that it was sent no frame.
void prepare_to_close(AVCodecContext& codec, const Encoding& encoding, bool is_empty);
StreamHeader header_of(const AVCodecContext& codec);

template <class Tagged> void tag_as_bt709(Tagged& tagged) {
    tagged.color_range = AVCOL_RANGE_MPEG;
    tagged.colorspace = AVCOL_SPC_BT709;
    tagged.color_primaries = AVCOL_PRI_BT709;
    tagged.color_trc = AVCOL_TRC_BT709;
}

} // namespace seedreel
