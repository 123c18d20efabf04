#pragma once

#include "io/decode/video_reader.hpp"
#include "io/video/libav.hpp"

namespace seedreel {

/// FFmpeg's own decoders of VP8 and VP9 leave out the alpha that WebM keeps beside them.
inline const AVCodec* decoder_for(const AVStream& stream) {
    const AVCodecID codec = stream.codecpar->codec_id;
    const bool has_alpha = av::av_dict_get(stream.metadata, "alpha_mode", nullptr, 0) != nullptr;
    const AVCodec* libvpx =
        has_alpha && (codec == AV_CODEC_ID_VP8 || codec == AV_CODEC_ID_VP9)
            ? av::avcodec_find_decoder_by_name(codec == AV_CODEC_ID_VP8 ? "libvpx" : "libvpx-vp9")
            : nullptr;
    return libvpx != nullptr ? libvpx : av::avcodec_find_decoder(codec);
}

/// Decodes one stream of a file. Nothing is decoded to find out about the streams, so the
/// size limit holds from the start.
struct StreamDecoder {
    /// Leaves `codec` null if libav has no decoder that will start.
    void open(const AVStream& own, int threads) {
        stream = &own;
        const AVCodec* decoder = decoder_for(own);
        codec.reset(av::allocated(av::avcodec_alloc_context3(decoder)));
        codec->pkt_timebase = own.time_base;
        codec->thread_count = threads;
        codec->max_pixels = max_pixels;
        // Where H.264 does not say how far it reorders frames, the decoder would otherwise guess, and lose
        // one.
        if (own.codecpar->codec_id == AV_CODEC_ID_H264) {
            codec->strict_std_compliance = FF_COMPLIANCE_STRICT;
        }
        // These decoders conceal damage unless they are strict. Others must not be: FFmpeg 5.1's MPEG-4
        // decoder then aborts.
        constexpr std::array secretive{AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_PNG,
                                       AV_CODEC_ID_MJPEG};
        codec->err_recognition =
            AV_EF_CRCCHECK | (std::ranges::count(secretive, own.codecpar->codec_id) > 0 ? AV_EF_EXPLODE : 0);
        if (decoder == nullptr || av::avcodec_parameters_to_context(codec.get(), own.codecpar) < 0 ||
            av::avcodec_open2(codec.get(), decoder, nullptr) < 0) {
            codec.reset();
        }
    }

    [[nodiscard]] std::optional<double> time_of(const AVFrame& frame) const {
        const double seconds = static_cast<double>(frame.best_effort_timestamp) * av_q2d(stream->time_base);
        constexpr double thirty_years = 1e9;
        return frame.best_effort_timestamp != AV_NOPTS_VALUE && std::abs(seconds) < thirty_years
                   ? std::optional(seconds)
                   : std::nullopt;
    }

    const AVStream* stream = nullptr;
    av::CodecPointer codec;
};

/// A demuxer that reads only these bytes. It is allowed no protocol, so it can open nothing else. Null if
/// they are no format that libav knows.
inline av::ReaderPointer open_demuxer(AVIOContext* bytes) {
    av::library(av::Part::codec);
    AVFormatContext* format = av::allocated(av::avformat_alloc_context());
    format->pb = bytes;
    av::Options options;
    options.set("protocol_whitelist", "none");
    // Without this, GIF's delays of a hundredth of a second would count as tenths.
    options.set("min_delay", "1");
    av::avformat_open_input(&format, "", nullptr, options.pointer());
    return av::ReaderPointer(format);
}

/// The file's streams of one type, without cover pictures.
inline std::vector<const AVStream*> streams_of(const AVFormatContext& input, AVMediaType type) {
    std::vector<const AVStream*> found;
    for (const AVStream* stream : std::span(input.streams, input.nb_streams)) {
        if (stream->codecpar->codec_type == type &&
            (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0) {
            found.push_back(stream);
        }
    }
    return found;
}

/// Decodes a video's sound for a listener: the default track, or else the first.
class SoundTrackDecoder {
public:
    explicit SoundTrackDecoder(SoundListener listener) : listener_(std::move(listener)) {}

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
