#include "output/video_encoder.hpp"

#include "core/error.hpp"
#include "core/interrupt.hpp"
#include "core/stopwatch.hpp"
#include "core/yuv.hpp"
#include "output/libav.hpp"

#include <fmt/core.h>
#include <sched.h>

namespace seedreel {
namespace {

/// The better first.
Words candidates(const VideoSettings& settings) {
    if (settings.codec == Codec::av1) {
        const bool suits_svt =
            settings.size.short_side() >= 64 && settings.size.height <= 8704 && settings.rate >= 1;
        return suits_svt ? Words{"libsvtav1", "libaom-av1"} : Words{"libaom-av1"};
    }
    constexpr std::array names{"libx264", "libx265", "", "libvpx-vp9", "prores_ks", "gif"};
    return {names[static_cast<std::size_t>(settings.codec)]};
}

std::string require_encoder(const VideoSettings& settings) {
    std::string name = encoder_name(settings);
    if (name.empty()) {
        throw MachineError(fmt::format(
            "this FFmpeg has no encoder {}; install a build that has, such as Debian's libavcodec",
            one_of(candidates(settings))));
    }
    return name;
}

void choose_options(const VideoSettings& settings, const std::string& encoder, av::Options& options) {
    const int slowness = static_cast<int>(settings.preset);
    if (settings.has_quality()) {
        options.set("crf", std::to_string(settings.crf));
    }
    if (encoder == "libx264") {
        options.set("preset", preset_names()[settings.preset]);
        // The same bytes on every CPU, and the same headers in every segment.
        options.set("x264-params", "cpu-independent=1:stitchable=1");
    } else if (encoder == "libx265") {
        options.set("preset", preset_names()[settings.preset]);
        options.set("x265-params", fmt::format("log-level=none:info=0:open-gop=0:frame-threads=2:pools={}",
                                               encoder_threads));
    } else if (encoder == "libsvtav1") {
        options.set("preset", std::to_string(12 - slowness));
    } else if (encoder == "libaom-av1") {
        options.set("cpu-used", std::to_string(8 - slowness));
    } else if (encoder == "libvpx-vp9") {
        options.set("deadline", slowness < 3 ? "realtime" : "good");
        options.set("cpu-used", std::to_string(8 - slowness));
        options.set("row-mt", "1");
    } else if (encoder == "prores_ks") {
        options.set("profile", "4444");
        options.set("alpha_bits", settings.alpha ? "8" : "0");
    }
}

/// As root, SVT-AV1 makes the calling thread real-time, and drawing would then shut out other programs.
int open_keeping_schedule(AVCodecContext& codec, av::Options& options) {
    const int policy = sched_getscheduler(0);
    sched_param priority{};
    sched_getparam(0, &priority);
    const int status = av::avcodec_open2(&codec, nullptr, options.pointer());
    sched_setscheduler(0, policy, &priority);
    return status;
}

template <class Tagged> void tag_as_bt709(Tagged& tagged) {
    tagged.color_range = AVCOL_RANGE_MPEG;
    tagged.colorspace = AVCOL_SPC_BT709;
    tagged.color_primaries = AVCOL_PRI_BT709;
    tagged.color_trc = AVCOL_TRC_BT709;
}

} // namespace

std::string encoder_name(const VideoSettings& settings) {
    for (const std::string& name : candidates(settings)) {
        if (av::avcodec_find_encoder_by_name(name.c_str()) != nullptr) {
            return name;
        }
    }
    return {};
}

void try_encoder(const VideoSettings& settings) {
    require_encoder(settings);
    // The file is written last, and a missing library should not wait until then to show.
    av::library(av::Part::format);
    // Only these have limits of size and rate below seedreel's, and they differ by version.
    if (settings.codec == Codec::h265 || settings.codec == Codec::av1) {
        try {
            const VideoEncoder trial(settings, {});
        } catch (const MachineError& error) {
            throw InputError(fmt::format("{}; use another size, rate or codec", error.what()));
        }
    }
}

std::string libav_version() {
    for (const av::Part part : {av::Part::format, av::Part::filter}) {
        av::library(part);
    }
    return av::av_version_info();
}

struct VideoEncoder::State {
    VideoSettings settings;
    PacketTaker take;
    GifPalette* palette;
    std::string failure;
    av::CodecPointer codec = nullptr;
    av::FramePointer picture = nullptr;
    av::PacketPointer packet{av::allocated(av::av_packet_alloc())};
    Serial serial = 0;
    std::int64_t frames = 0;
};

VideoEncoder::VideoEncoder(const VideoSettings& settings, PacketTaker take, GifPalette* palette)
    : state_(
          std::make_unique<State>(State{settings, std::move(take), palette,
                                        fmt::format("the {} encoder failed", require_encoder(settings))})) {
    if (palette == nullptr) {
        state_->picture = av::make_frame(settings.size, av::pixel_format(settings));
        tag_as_bt709(*state_->picture);
    }
    restart();
}

void VideoEncoder::restart() {
    const Stopwatch stopwatch(Stage::setup);
    const VideoSettings& settings = state_->settings;
    const std::string name = encoder_name(settings);
    state_->frames = 0;
    state_->codec.reset(
        av::allocated(av::avcodec_alloc_context3(av::avcodec_find_encoder_by_name(name.c_str()))));
    AVCodecContext& codec = *state_->codec;
    codec.width = settings.size.width;
    codec.height = settings.size.height;
    codec.pix_fmt = av::pixel_format(settings);
    codec.framerate = av::rational(settings.rate);
    codec.time_base = av_inv_q(codec.framerate);
    codec.sample_aspect_ratio = {1, 1};
    codec.bit_rate = 0;
    codec.thread_count = encoder_threads;
    codec.flags |= AV_CODEC_FLAG_GLOBAL_HEADER | AV_CODEC_FLAG_BITEXACT;
    if (state_->palette == nullptr) {
        tag_as_bt709(codec);
        codec.chroma_sample_location =
            settings.codec == Codec::av1 ? AVCHROMA_LOC_UNSPECIFIED : AVCHROMA_LOC_CENTER;
    }
    av::Options options;
    choose_options(settings, name, options);
    av::check(open_keeping_schedule(codec, options),
              fmt::format("the {} encoder will not start at {}x{} and {} fps", name, codec.width,
                          codec.height, settings.rate.text()));
    options.require_all_used(name);
}

VideoEncoder::~VideoEncoder() {
    // SVT-AV1 can hang when it is closed before it has delivered the end of a stream.
    AVCodecContext* codec = state_->codec.get();
    if (codec != nullptr && av::avcodec_is_open(codec) != 0 &&
        std::string_view(codec->codec->name) == "libsvtav1") {
        if (state_->frames == 0) {
            state_->picture->pts = 0;
            av::avcodec_send_frame(codec, state_->picture.get());
        }
        av::avcodec_send_frame(codec, nullptr);
        while (av::avcodec_receive_packet(codec, state_->packet.get()) >= 0) {
        }
    }
}

StreamHeader VideoEncoder::header() const {
    const AVCodecContext& codec = *state_->codec;
    return {codec.profile, codec.level,
            std::string(as_text(std::span(codec.extradata, static_cast<std::size_t>(codec.extradata_size))))};
}

bool VideoEncoder::takes_patches() const { return state_->settings.is_plain_yuv(); }

AVFrame* VideoEncoder::converted(const Frame& frame) {
    const Stopwatch stopwatch(Stage::convert);
    if (state_->palette != nullptr) {
        return state_->palette->map(frame.image);
    }
    // This copies the last picture only if the encoder still holds it.
    AVFrame* picture = state_->picture.get();
    av::check(av::av_frame_make_writable(picture), state_->failure);
    Planes planes;
    std::copy_n(picture->data, planes.data.size(), planes.data.begin());
    std::copy_n(picture->linesize, planes.stride.size(), planes.stride.begin());
    const Serial shown = std::exchange(state_->serial, frame.serial);
    if (state_->settings.codec == Codec::prores) {
        for (const Rect area : frame.changes.since(shown)) {
            to_yuv444_10(frame.image, area, planes);
        }
    } else {
        frame.update(planes, shown);
    }
    return picture;
}

void VideoEncoder::write(const Frame& frame) {
    AVFrame* picture = converted(frame);
    picture->pts = state_->frames++;
    send(picture);
}

void VideoEncoder::finish() {
    send(nullptr);
    state_->codec.reset();
}

void VideoEncoder::send(AVFrame* picture) {
    const Stopwatch stopwatch(Stage::compress);
    av::check(av::avcodec_send_frame(state_->codec.get(), picture), state_->failure);
    AVPacket* packet = state_->packet.get();
    while (true) {
        throw_if_interrupted();
        const int status = av::avcodec_receive_packet(state_->codec.get(), packet);
        if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) {
            return;
        }
        av::check(status, state_->failure);
        std::size_t alpha_size = 0;
        const std::uint8_t* alpha =
            av::av_packet_get_side_data(packet, AV_PKT_DATA_MATROSKA_BLOCKADDITIONAL, &alpha_size);
        state_->take({packet->pts, (packet->flags & AV_PKT_FLAG_KEY) != 0,
                      as_text(std::span(packet->data, static_cast<std::size_t>(packet->size))),
                      as_text(std::span(alpha, alpha_size))});
    }
}

} // namespace seedreel
