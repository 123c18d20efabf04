#pragma once

#include "formats/decode/footage.hpp"
#include "formats/decode/stream_decoder.hpp"

namespace seedreel {

/// Decodes a video's sound for a listener: the default track, or else the first.
class FootageSound {
public:
    explicit FootageSound(SoundListener listener) : listener_(std::move(listener)) {}

    /// Takes any of the file's packets, or null at its end. Returns false for sound that cannot be decoded.
    bool hear(const AVFormatContext& input, const AVPacket* packet);

private:
    void pass_on_frame();

    SoundListener listener_;
    StreamDecoder decoder_;
    av::FramePointer frame_{av::allocated(av::av_frame_alloc())};
    /// What `converter_` takes.
    std::pair<SoundFormat, AVSampleFormat> kind_{{}, AV_SAMPLE_FMT_NONE};
    av::ResamplerPointer converter_;
    std::vector<double> samples_;
    double time_ = 0;
};

} // namespace seedreel
