#include "io/decode/stream_decoder.hpp"

#include "io/audio/resampler.hpp"

namespace seedreel {

namespace {

/// Returns the decoder for a stream. It picks libvpx for VP8 or VP9 with alpha, because FFmpeg's built-in
/// decoders leave out the alpha that WebM stores beside the colours.
const AVCodec* decoder_for(const AVStream& stream) {
    const AVCodecID codec = stream.codecpar->codec_id;
    const bool has_alpha = av::av_dict_get(stream.metadata, "alpha_mode", nullptr, 0) != nullptr;
    const AVCodec* libvpx =
        has_alpha && (codec == AV_CODEC_ID_VP8 || codec == AV_CODEC_ID_VP9)
            ? av::avcodec_find_decoder_by_name(codec == AV_CODEC_ID_VP8 ? "libvpx" : "libvpx-vp9")
            : nullptr;
    return libvpx != nullptr ? libvpx : av::avcodec_find_decoder(codec);
}

} // namespace

DecoderSettings reader_settings(const AVStream& stream, int threads) {
    const AVCodecID codec = stream.codecpar->codec_id;
    // These decoders conceal damage unless they get AV_EF_EXPLODE. Others must not get it: FFmpeg 5.1's
    // MPEG-4 decoder then aborts.
    constexpr std::array secretive{AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_PNG, AV_CODEC_ID_MJPEG};
    const int checks = AV_EF_CRCCHECK | (std::ranges::count(secretive, codec) > 0 ? AV_EF_EXPLODE : 0);
    // Where an H.264 stream does not say how far it reorders frames, a decoder that is not strict guesses,
    // and loses a frame.
    const int compliance = codec == AV_CODEC_ID_H264 ? FF_COMPLIANCE_STRICT : FF_COMPLIANCE_NORMAL;
    return {decoder_for(stream), checks, threads, compliance};
}

bool StreamDecoder::open(const AVStream& source, const DecoderSettings& settings) {
    stream = &source;
    codec.reset(av::allocated(av::avcodec_alloc_context3(settings.decoder)));
    codec->pkt_timebase = source.time_base;
    codec->thread_count = settings.threads;
    codec->max_pixels = max_pixels;
    codec->strict_std_compliance = settings.compliance;
    codec->err_recognition = settings.error_checks;
    if (settings.decoder == nullptr || av::avcodec_parameters_to_context(codec.get(), source.codecpar) < 0 ||
        av::avcodec_open2(codec.get(), settings.decoder, nullptr) < 0) {
        codec.reset();
    }
    return codec != nullptr;
}

std::optional<double> StreamDecoder::frame_time() const {
    const double seconds = static_cast<double>(frame->best_effort_timestamp) * av_q2d(stream->time_base);
    constexpr double thirty_years = 1e9;
    return frame->best_effort_timestamp != AV_NOPTS_VALUE && std::abs(seconds) < thirty_years
               ? std::optional(seconds)
               : std::nullopt;
}

void StreamDecoder::append_samples(SoundFormat format, std::vector<double>& samples) {
    const std::pair input{sound_format_of(*frame), static_cast<AVSampleFormat>(frame->format)};
    if (std::exchange(converter_input_, input) != input) {
        converter_ = make_resampler(input.first, input.second, format, AV_SAMPLE_FMT_DBL);
    }
    // NOLINTNEXTLINE(*-const-cast): it only adds const
    resample(*converter_, const_cast<const std::uint8_t**>(frame->extended_data), frame->nb_samples,
             format.channels, samples);
}

bool SoundTrackDecoder::decode(const AVFormatContext& input, const AVPacket* packet) {
    const AVStream* stream = packet != nullptr ? input.streams[packet->stream_index] : decoder_.stream;
    if (listener_ && decoder_.stream == nullptr && stream != nullptr &&
        stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO) {
        const auto tracks = streams_of(input, AVMEDIA_TYPE_AUDIO);
        const auto usual = std::ranges::find_if(
            tracks, [](const AVStream* each) { return (each->disposition & AV_DISPOSITION_DEFAULT) != 0; });
        if (stream == (usual != tracks.end() ? *usual : tracks.front())) {
            decoder_.open(*stream, reader_settings(*stream, 1));
        }
    }
    // An empty packet would end the stream.
    if (!decoder_.codec || stream != decoder_.stream || (packet != nullptr && packet->size == 0)) {
        return true;
    }
    const bool is_taken = decoder_.send(packet) >= 0;
    while (decoder_.receive() >= 0) {
        pass_on_frame();
    }
    return is_taken;
}

void SoundTrackDecoder::pass_on_frame() {
    const SoundFormat format = sound_format_of(*decoder_.frame);
    if (format.rate < 4000 || format.rate > 384'000 || format.channels < 1 || format.channels > 8) {
        return;
    }
    samples_.clear();
    decoder_.append_samples(format, samples_);
    time_ = decoder_.frame_time().value_or(time_);
    listener_(samples_, time_, format);
    time_ += static_cast<double>(decoder_.frame->nb_samples) / format.rate;
}

} // namespace seedreel
