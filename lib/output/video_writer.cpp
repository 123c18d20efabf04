#include "output/libav.hpp"
#include "output/scratch.hpp"
#include "output/video_file.hpp"

#include <fmt/core.h>

#include <cstring>

namespace seedreel {
namespace {

void describe_stream(const VideoSettings& settings, const StreamHeader& header, int delay, AVStream& stream) {
    AVCodecParameters& codec = *stream.codecpar;
    codec.codec_type = AVMEDIA_TYPE_VIDEO;
    codec.codec_id = av::codec_id(settings.codec);
    codec.format = av::pixel_format(settings);
    codec.width = settings.size.width;
    codec.height = settings.size.height;
    codec.profile = header.profile;
    codec.level = header.level;
    codec.video_delay = delay;
    codec.field_order = AV_FIELD_PROGRESSIVE;
    codec.color_range = AVCOL_RANGE_MPEG;
    codec.color_space = AVCOL_SPC_BT709;
    codec.color_primaries = AVCOL_PRI_BT709;
    codec.color_trc = AVCOL_TRC_BT709;
    codec.chroma_location = AVCHROMA_LOC_CENTER;
    if (settings.codec == Codec::h265) {
        // Apple's players take no other tag.
        codec.codec_tag = MKTAG('h', 'v', 'c', '1');
    } else if (settings.codec == Codec::prores) {
        codec.codec_tag = MKTAG('a', 'p', '4', 'h');
        codec.bits_per_coded_sample = settings.alpha ? 32 : 24;
    }
    if (const std::size_t size = header.parameter_sets.size(); size > 0) {
        codec.extradata =
            static_cast<std::uint8_t*>(av::allocated(av::av_mallocz(size + AV_INPUT_BUFFER_PADDING_SIZE)));
        codec.extradata_size = static_cast<int>(size);
        std::ranges::copy(header.parameter_sets, codec.extradata);
    }
    stream.avg_frame_rate = av::rational(settings.rate);
    stream.time_base = av_inv_q(stream.avg_frame_rate);
}

} // namespace

struct VideoWriter::State {
    State(const Path& path, const VideoSettings& video, int frames_of_delay)
        : file(path), settings(video), delay(frames_of_delay),
          failure("cannot write " + in_quotes(path.string())) {}

    PendingFile file;
    VideoSettings settings;
    int delay;
    std::string failure;
    av::WriterPointer format;
    av::PacketPointer packet{av::allocated(av::av_packet_alloc())};
    std::int64_t written = 0;
    bool ended = false;
};

VideoWriter::VideoWriter(const Path& path, const VideoSettings& settings, const StreamHeader& header,
                         int delay, const VideoNotes& notes)
    : state_(std::make_unique<State>(path, settings, delay)) {
    const std::string& container = container_names()[static_cast<std::size_t>(settings.container)];
    const std::string url = av::url_of(state_->file.scratch_path());
    AVFormatContext* format = nullptr;
    av::check(av::avformat_alloc_output_context2(&format, nullptr, container.c_str(), url.c_str()),
              state_->failure);
    state_->format.reset(format);
    format->flags |= AVFMT_FLAG_BITEXACT;
    describe_stream(settings, header, delay, *av::allocated(av::avformat_new_stream(format, nullptr)));
    av::av_dict_set(&format->metadata, "seedreel_recipe", notes.recipe.c_str(), 0);
    av::av_dict_set(&format->metadata, "seedreel_encoding", notes.encoding.c_str(), 0);

    av::Options options;
    if (settings.container == Container::mp4 || settings.container == Container::mov) {
        options.set("movflags", "+faststart+use_metadata_tags+write_colr");
        // With the default of milliseconds, the length at 29.97 would be rounded.
        options.set("movie_timescale", std::to_string(settings.rate.numerator()));
    }
    av::check(av::avio_open(&format->pb, url.c_str(), AVIO_FLAG_WRITE), state_->failure);
    av::check(av::avformat_write_header(format, options.pointer()), state_->failure);
    options.require_all_used(container + " writer");
}

VideoWriter::~VideoWriter() {
    // FFmpeg 5.1's GIF writer holds a packet back, and frees it only at the trailer.
    if (state_->settings.container == Container::gif && state_->written > 0 && !state_->ended) {
        av::av_write_trailer(state_->format.get());
    }
}

void VideoWriter::write(const Packet& packet) {
    AVFormatContext* format = state_->format.get();
    // The header may have changed the stream's time base.
    const auto stamp = [&](std::int64_t frame) {
        return av::av_rescale_q(frame, av_inv_q(av::rational(state_->settings.rate)),
                                format->streams[0]->time_base);
    };
    AVPacket* out = state_->packet.get();
    av::av_packet_unref(out);
    av::check(av::av_new_packet(out, static_cast<int>(packet.data.size())), state_->failure);
    std::ranges::copy(packet.data, out->data);
    if (!packet.alpha.empty()) {
        std::ranges::copy(packet.alpha, av::allocated(av::av_packet_new_side_data(
                                            out, AV_PKT_DATA_MATROSKA_BLOCKADDITIONAL, packet.alpha.size())));
    }
    out->flags = packet.is_key ? AV_PKT_FLAG_KEY : 0;
    out->pts = stamp(packet.shown_at);
    // Counted here, since an encoder's own decoding times are uneven around a segment of a frame or two.
    out->dts = stamp(state_->written++ - state_->delay);
    out->duration = stamp(packet.shown_at + 1) - out->pts;
    if (state_->settings.container == Container::gif) {
        av::av_opt_set_int(format->priv_data, "final_delay", out->duration, 0);
    }
    av::check(av::av_write_frame(format, out), state_->failure);
}

void VideoWriter::finish() {
    AVFormatContext* format = state_->format.get();
    state_->ended = true;
    av::check(av::av_write_trailer(format), state_->failure);
    av::avio_flush(format->pb);
    av::check(format->pb->error, state_->failure);
    av::check(av::avio_closep(&format->pb), state_->failure);
    state_->file.sync();
    state_->file.commit();
}

} // namespace seedreel
