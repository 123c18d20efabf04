#include "formats/audio/sound_encoder.hpp"

#include "formats/audio/resampler.hpp"
#include "system/interrupt.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

constexpr std::int64_t bits_a_second_and_channel = 128'000;
constexpr std::string_view encoding_failed = "cannot encode the sound";

/// Mono or stereo unless the scene says otherwise, at the sound's own rate where that is usual for the codec.
SoundFormat format_for(SoundFormat own, const Encoding& encoding) {
    const std::string& encoder = encoding.type->sound_encoder;
    const bool keeps_rate = encoder.starts_with("pcm") || (encoder == "aac" && own.rate == 44'100);
    return {keeps_rate ? own.rate : 48'000, encoding.format.channels.value_or(std::min(own.channels, 2))};
}

AVSampleFormat sample_type_for(const std::string& encoder) {
    if (encoder.starts_with("pcm")) {
        return encoder == "pcm_s16le" ? AV_SAMPLE_FMT_S16 : AV_SAMPLE_FMT_S32;
    }
    return encoder == "aac" ? AV_SAMPLE_FMT_FLTP : AV_SAMPLE_FMT_FLT;
}

} // namespace

double encoded_sound_bytes(const SoundFacts& sound, const Fraction& start, const Fraction& length,
                           const Encoding& encoding) {
    const std::string& encoder = encoding.type->sound_encoder;
    const SoundFormat format = format_for(sound.format, encoding);
    if (encoder.starts_with("pcm")) {
        return length.times((encoder == "pcm_s16le" ? 2.0 : 3.0) * format.rate * format.channels);
    }
    // The silence after its end takes almost nothing.
    const Fraction heard = std::clamp<Fraction>(sound.length - start, 0, length);
    return heard.times(static_cast<double>(bits_a_second_and_channel * format.channels) / 8);
}

SoundEncoder::SoundEncoder(Sound& sound, const Fraction& start, const Fraction& length,
                           const Encoding& encoding, AVFormatContext& container)
    : sound_(sound), container_(container),
      stream_(av::allocated(av::avformat_new_stream(&container, nullptr))),
      format_(format_for(sound.format(), encoding)),
      resampler_(make_resampler(sound.format(), AV_SAMPLE_FMT_DBL, format_, AV_SAMPLE_FMT_DBL)),
      packer_(
          make_resampler(format_, AV_SAMPLE_FMT_DBL, format_, sample_type_for(encoding.type->sound_encoder))),
      to_skip_((start * format_.rate).round()), total_((length * format_.rate).round()) {
    const std::string& encoder = encoding.type->sound_encoder;
    const AVCodec* found = av::avcodec_find_encoder_by_name(encoder.c_str());
    if (found == nullptr) {
        throw MachineError(fmt::format(
            "this FFmpeg has no encoder {}; install a build that has, such as Debian's libavcodec", encoder));
    }
    codec_.reset(av::allocated(av::avcodec_alloc_context3(found)));
    codec_->sample_rate = format_.rate;
    codec_->sample_fmt = sample_type_for(encoder);
    av::av_channel_layout_default(&codec_->ch_layout, format_.channels);
    codec_->bit_rate = bits_a_second_and_channel * format_.channels;
    codec_->time_base = stream_->time_base = {1, format_.rate};
    codec_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER | AV_CODEC_FLAG_BITEXACT;
    av::check(av::avcodec_open2(codec_.get(), found, nullptr), encoding_failed);
    av::check(av::avcodec_parameters_from_context(stream_->codecpar, codec_.get()), encoding_failed);
}

void SoundEncoder::gather(std::int64_t count) {
    while (std::ssize(waiting_) < count * format_.channels && !has_ended_) {
        const std::span<const double> samples = sound_.read();
        const auto* input = reinterpret_cast<const std::uint8_t*>(samples.data());
        has_ended_ = samples.empty();
        resample(*resampler_, has_ended_ ? nullptr : &input,
                 static_cast<int>(samples.size()) / sound_.format().channels, format_.channels, waiting_);
        const std::int64_t skipped = std::min(to_skip_, std::ssize(waiting_) / format_.channels);
        waiting_.erase(waiting_.begin(), waiting_.begin() + skipped * format_.channels);
        to_skip_ -= skipped;
    }
    waiting_.resize(std::max(waiting_.size(), static_cast<std::size_t>(count * format_.channels)));
}

void SoundEncoder::write_until(const Fraction& time) {
    while (sent_ < std::min(total_, (time * format_.rate).round())) {
        throw_if_interrupted();
        const int count = static_cast<int>(
            std::min<std::int64_t>(codec_->frame_size > 0 ? codec_->frame_size : 1024, total_ - sent_));
        gather(count);
        const av::FramePointer frame(av::allocated(av::av_frame_alloc()));
        frame->nb_samples = count;
        frame->format = codec_->sample_fmt;
        frame->pts = sent_;
        av::av_channel_layout_default(&frame->ch_layout, format_.channels);
        av::check(av::av_frame_get_buffer(frame.get(), 0), encoding_failed);
        const auto* input = reinterpret_cast<const std::uint8_t*>(waiting_.data());
        av::check(av::swr_convert(packer_.get(), frame->extended_data, count, &input, count),
                  encoding_failed);
        waiting_.erase(waiting_.begin(), waiting_.begin() + std::ptrdiff_t{count} * format_.channels);
        sent_ += count;
        send(frame.get());
    }
}

void SoundEncoder::finish() {
    write_until(Fraction(total_, format_.rate));
    send(nullptr);
}

void SoundEncoder::send(const AVFrame* frame) {
    av::check(av::avcodec_send_frame(codec_.get(), frame), encoding_failed);
    const av::PacketPointer packet(av::allocated(av::av_packet_alloc()));
    int status = 0;
    while ((status = av::avcodec_receive_packet(codec_.get(), packet.get())) >= 0) {
        // Matroska counts time from the start of the encoder's lead-in. Before FFmpeg 6, its writer moved the
        // picture by that much too.
        if (codec_->codec_id == AV_CODEC_ID_OPUS && LIBAVFORMAT_VERSION_MAJOR < 60) {
            packet->pts += codec_->initial_padding;
            packet->dts = packet->pts;
        }
        packet->stream_index = stream_->index;
        av::av_packet_rescale_ts(packet.get(), codec_->time_base, stream_->time_base);
        av::check(av::av_interleaved_write_frame(&container_, packet.get()), "cannot write the sound");
    }
    av::check(status == AVERROR(EAGAIN) || status == AVERROR_EOF ? 0 : status, encoding_failed);
}

} // namespace seedreel
