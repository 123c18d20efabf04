#include "io/decode/stream_decoder.hpp"

#include "io/audio/resampler.hpp"

namespace seedreel {

bool SoundTrackDecoder::hear(const AVFormatContext& input, const AVPacket* packet) {
    const AVStream* stream = packet != nullptr ? input.streams[packet->stream_index] : decoder_.stream;
    if (listener_ && decoder_.stream == nullptr && stream != nullptr &&
        stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO) {
        const auto tracks = streams_of(input, AVMEDIA_TYPE_AUDIO);
        const auto usual = std::ranges::find_if(
            tracks, [](const AVStream* each) { return (each->disposition & AV_DISPOSITION_DEFAULT) != 0; });
        if (stream == (usual != tracks.end() ? *usual : tracks.front())) {
            decoder_.open(*stream, 1);
        }
    }
    // An empty packet would end the stream.
    if (!decoder_.codec || stream != decoder_.stream || (packet != nullptr && packet->size == 0)) {
        return true;
    }
    const bool is_taken = av::avcodec_send_packet(decoder_.codec.get(), packet) >= 0;
    while (av::avcodec_receive_frame(decoder_.codec.get(), frame_.get()) >= 0) {
        pass_on_frame();
    }
    return is_taken;
}

void SoundTrackDecoder::pass_on_frame() {
    const std::pair kind{sound_format_of(*frame_), static_cast<AVSampleFormat>(frame_->format)};
    const SoundFormat format = kind.first;
    if (format.rate < 4000 || format.rate > 384'000 || format.channels < 1 || format.channels > 8) {
        return;
    }
    if (std::exchange(kind_, kind) != kind) {
        converter_ = make_resampler(format, kind.second, format, AV_SAMPLE_FMT_DBL);
    }
    samples_.clear();
    // NOLINTNEXTLINE(*-const-cast): it only adds const
    resample(*converter_, const_cast<const std::uint8_t**>(frame_->extended_data), frame_->nb_samples,
             format.channels, samples_);
    time_ = decoder_.time_of(*frame_).value_or(time_);
    listener_(samples_, time_, format);
    time_ += static_cast<double>(frame_->nb_samples) / format.rate;
}

} // namespace seedreel
