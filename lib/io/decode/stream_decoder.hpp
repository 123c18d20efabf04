#pragma once

#include "io/decode/video_reader.hpp"
#include "io/video/libav.hpp"

namespace seedreel {

/// Chooses a libav decoder, and says how to run it.
struct DecoderSettings {
    /// The decoder, or null if libav has none for the stream.
    const AVCodec* decoder = nullptr;
    /// The AV_EF_ flags that say which signs of damage the decoder looks for.
    int error_checks = 0;
    int threads = 1;
    int compliance = FF_COMPLIANCE_NORMAL;
};

/// Returns the settings with which a VideoReader decodes a video or sound stream of any program's file.
DecoderSettings reader_settings(const AVStream& stream, int threads);

/// Decodes one video or sound stream of a file with libav. Nothing is decoded to probe the stream first, so
/// the limit of `max_pixels` holds from the start. The caller decides what a decoding error means.
struct StreamDecoder {
    /// Starts the decoder. Returns false, and leaves `codec` null, if there is none or it will not start.
    bool open(const AVStream& source, const DecoderSettings& settings);
    /// Gives the decoder a packet, or null at the end of the stream. Returns libav's status.
    int send(const AVPacket* packet) const { return av::avcodec_send_packet(codec.get(), packet); }
    /// Puts the next decoded frame in `frame`. Returns libav's status, which is EAGAIN if it needs a packet.
    int receive() const { return av::avcodec_receive_frame(codec.get(), frame.get()); }
    /// Returns the time of `frame` in seconds, or nothing if its timestamp is missing or absurd.
    [[nodiscard]] std::optional<double> frame_time() const;
    /// Converts the sound in `frame` to `format`, and appends it to `samples` with the channels interleaved.
    /// `format` may change between calls only when the frames' format does.
    void append_samples(SoundFormat format, std::vector<double>& samples);

    const AVStream* stream = nullptr;
    av::CodecPointer codec;
    av::FramePointer frame{av::allocated(av::av_frame_alloc())};

private:
    /// The format and the sample type that `converter_` was made to convert from.
    std::pair<SoundFormat, AVSampleFormat> converter_input_{{}, AV_SAMPLE_FMT_NONE};
    av::ResamplerPointer converter_;
};

/// Opens a demuxer on `bytes`, or returns null if they are in no format that libav knows. The demuxer is
/// allowed no protocol, so it cannot open any other file or address.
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

/// Returns the file's streams of one media type, leaving out cover art.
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

/// Decodes a video's default sound track, or else its first, and passes the samples to a listener.
class SoundTrackDecoder {
public:
    explicit SoundTrackDecoder(SoundListener listener) : listener_(std::move(listener)) {}

    /// Decodes a packet if it belongs to the chosen sound track, and ignores any other. A null packet ends
    /// the stream. Returns false if the sound cannot be decoded.
    bool decode(const AVFormatContext& input, const AVPacket* packet);

private:
    void pass_on_frame();

    SoundListener listener_;
    StreamDecoder decoder_;
    std::vector<double> samples_;
    double time_ = 0;
};

} // namespace seedreel
