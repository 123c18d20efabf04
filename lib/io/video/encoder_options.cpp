#include "io/video/encoder_options.hpp"

#include "core/base/error.hpp"
#include "core/system/machine.hpp"
#include "core/system/stopwatch.hpp"
#include "io/video/video_encoder.hpp"

#include <array>
#include <fmt/format.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

namespace seedreel {
namespace {

/// Returns how many processors SVT-AV1 should use, so that its buffers fit in half of the available memory.
/// By default it makes buffers for every processor of the host. The number does not change the output.
int svt_processors(Size size, int cores) {
    const auto bytes_with = [size](int count) {
        return static_cast<double>(size.area()) * (140 + 35 * count);
    };
    int count = std::min(cores, encoder_threads);
    while (count > 1 && bytes_with(count) > available_memory() / 2) {
        --count;
    }
    return count;
}

void choose_options(const Encoding& encoding, const std::string& encoder, int cores, bool verbose,
                    av::Options& options) {
    const int slowness = static_cast<int>(encoding.preset);
    const std::string& preset = preset_names()[encoding.preset];
    if (encoding.has_quality()) {
        options.set("crf", std::to_string(encoding.crf));
    }
    if (encoder == "libx264") {
        options.set("preset", preset);
        // The x264 parameters below give the same bytes on every CPU, and the same headers in every segment.
        // The slow presets would keep over four reference frames, which raises the level past what players
        // accept.
        const bool is_slow = preset.find("slow") != std::string::npos;
        // libav tells x264 the field order only with the frames, which is too late for the first of them.
        const bool is_bottom_first = encoding.format.interlace == Interlace::bottom_first;
        options.set("x264-params", fmt::format("cpu-independent=1:stitchable=1{}{}", is_slow ? ":ref=4" : "",
                                               is_bottom_first ? ":bff=1" : ""));
    } else if (encoder == "libx265") {
        options.set("preset", preset);
        // x265's cutree writes past the end of a buffer if the frame is less than four macroblocks wide.
        const bool is_narrow = encoding.stored_size().width <= 48;
        options.set("x265-params",
                    fmt::format("log-level={}:info=0:open-gop=0:frame-threads=2:pools={}{}",
                                verbose ? "error" : "none", encoder_threads, is_narrow ? ":cutree=0" : ""));
    } else if (encoder == "libsvtav1") {
        options.set("preset", std::to_string(12 - slowness));
        options.set("svtav1-params", fmt::format("lp={}", svt_processors(encoding.size, cores)));
    } else if (encoder == "libaom-av1") {
        options.set("cpu-used", std::to_string(8 - slowness));
    } else if (encoder == "libvpx-vp9") {
        options.set("deadline", slowness < 3 ? "realtime" : "good");
        options.set("cpu-used", std::to_string(8 - slowness));
        options.set("row-mt", "1");
        if (encoding.crf == lossless_crf) {
            options.set("lossless", "1");
        }
    } else if (encoder == "prores_ks") {
        options.set("profile", encoding.chroma() == Chroma::c444 ? "4444" : "hq");
        options.set("alpha_bits", encoding.alpha ? "8" : "0");
    } else if (encoder == "hap") {
        options.set("format", encoding.alpha ? "hap_alpha" : "hap");
    } else if (encoder == "gif" && encoding.alpha) {
        // The encoder would crop each frame to its opaque pixels and store only what changed. With alpha,
        // both of those optimisations lose pixels.
        options.set("gifflags", "0");
    }
}

/// Opens an encoder, and then restores the thread's scheduling policy. Returns libav's status. When run as
/// root, SVT-AV1 makes the calling thread real-time, which would starve other programs.
int open_keeping_schedule(AVCodecContext& codec, av::Options& options) {
    const int policy = sched_getscheduler(0);
    sched_param priority{};
    sched_getparam(0, &priority);
    const int status = av::avcodec_open2(&codec, nullptr, options.pointer());
    sched_setscheduler(0, policy, &priority);
    return status;
}

} // namespace

std::string encoder_name(Codec codec, Size size, Chroma chroma) {
    const bool suits_svt = chroma == Chroma::c420 && size.short_side() >= 64 && size.height <= 8704;
    for (const std::string& name : traits_of(codec).encoders) {
        if ((name != "libsvtav1" || suits_svt) && av::avcodec_find_encoder_by_name(name.c_str()) != nullptr) {
            return name;
        }
    }
    return {};
}

std::string require_encoder(const Encoding& encoding) {
    std::string name = encoder_name(encoding.codec, encoding.stored_size(), encoding.chroma());
    if (name.empty()) {
        throw MachineError(fmt::format(
            "this FFmpeg has no encoder {}; install a build that includes it, such as Debian's libavcodec",
            one_of(traits_of(encoding.codec).encoders)));
    }
    return name;
}

av::CodecPointer open_codec(const Encoding& encoding, int cores, bool verbose) {
    const Stopwatch stopwatch(Phase::setup);
    const std::string name = require_encoder(encoding);
    av::CodecPointer owner(
        av::allocated(av::avcodec_alloc_context3(av::avcodec_find_encoder_by_name(name.c_str()))));
    AVCodecContext& codec = *owner;
    codec.width = encoding.stored_size().width;
    codec.height = encoding.stored_size().height;
    codec.pix_fmt = av::pixel_format(encoding);
    // The AV1 encoders refuse less than a frame a second. The container has the true rate.
    codec.framerate =
        av::rational(encoding.codec == Codec::av1 ? std::max(encoding.rate, Fraction(1)) : encoding.rate);
    codec.time_base = av_inv_q(codec.framerate);
    codec.sample_aspect_ratio = av::rational(encoding.format.pixel_aspect);
    codec.bit_rate = 0;
    codec.thread_count = encoder_threads;
    codec.flags |= AV_CODEC_FLAG_GLOBAL_HEADER | AV_CODEC_FLAG_BITEXACT;
    if (encoding.format.interlace != Interlace::progressive) {
        codec.flags |= AV_CODEC_FLAG_INTERLACED_DCT | AV_CODEC_FLAG_INTERLACED_ME;
        codec.field_order = field_order(encoding.format.interlace);
    }
    if (!encoding.is_rgb()) {
        tag_colors(codec, encoding.format);
        codec.chroma_sample_location =
            encoding.codec == Codec::av1 ? AVCHROMA_LOC_UNSPECIFIED : AVCHROMA_LOC_CENTER;
    }
    av::Options options;
    choose_options(encoding, name, cores, verbose, options);
    av::check(open_keeping_schedule(codec, options),
              fmt::format("the {} encoder will not start at {}x{} and {} fps", name, codec.width,
                          codec.height, encoding.rate.text()));
    options.require_all_used(name);
    return owner;
}

void prepare_to_close(AVCodecContext& codec, const Encoding& encoding, bool is_empty) {
    if (std::string_view(codec.codec->name) != "libsvtav1") {
        return;
    }
    if (is_empty) {
        const av::FramePointer blank = av::make_frame(encoding.stored_size(), codec.pix_fmt);
        blank->pts = 0;
        av::avcodec_send_frame(&codec, blank.get());
    }
    av::avcodec_send_frame(&codec, nullptr);
    const av::PacketPointer packet(av::allocated(av::av_packet_alloc()));
    while (av::avcodec_receive_packet(&codec, packet.get()) >= 0) {
    }
}

StreamHeader header_of(const AVCodecContext& codec) {
    return {codec.profile, codec.level,
            std::string(as_text(std::span(codec.extradata, static_cast<std::size_t>(codec.extradata_size))))};
}

std::string_view alpha_of(const AVPacket& packet) {
    std::size_t size = 0;
    const std::uint8_t* alpha =
        av::av_packet_get_side_data(&packet, AV_PKT_DATA_MATROSKA_BLOCKADDITIONAL, &size);
    return as_text(std::span(alpha, size));
}

namespace {

/// Captures all that is written to standard error during its lifetime. x265 and SVT-AV1 say why they refuse a
/// setting only there.
class ErrorCapture {
public:
    ErrorCapture() {
        dup2(file_.number(), STDERR_FILENO);
        av::av_log_set_level(AV_LOG_ERROR);
    }
    ErrorCapture(const ErrorCapture&) = delete;
    ErrorCapture& operator=(const ErrorCapture&) = delete;
    ~ErrorCapture() {
        av::av_log_set_level(AV_LOG_QUIET);
        dup2(standard_error_.number(), STDERR_FILENO);
    }

    [[nodiscard]] std::string first_line() const {
        std::array<char, 512> bytes{};
        const ssize_t count = pread(file_.number(), bytes.data(), bytes.size() - 1, 0);
        return count > 0 ? printable(trimmed(split(bytes.data(), '\n').front())) : "";
    }

private:
    Descriptor standard_error_{dup(STDERR_FILENO)};
    Descriptor file_{memfd_create("encoder log", MFD_CLOEXEC)};
};

StreamHeader open_and_close(const Encoding& encoding, bool verbose) {
    const av::CodecPointer codec = open_codec(encoding, 1, verbose);
    prepare_to_close(*codec, encoding, true);
    return header_of(*codec);
}

} // namespace

StreamHeader expected_header(const Encoding& encoding) { return open_and_close(encoding, false); }

void try_encoder(const Encoding& encoding) {
    require_encoder(encoding);
    // libavformat is needed only when the file is written at the end, so check now that it loads.
    av::library(av::Part::format);
    // Only the H.265 and AV1 encoders have lower limits of size and rate than seedreel. Their limits differ
    // between versions, so they are tried.
    if (encoding.codec != Codec::h265 && encoding.codec != Codec::av1) {
        return;
    }
    const ErrorCapture log;
    try {
        open_and_close(encoding, true);
    } catch (const MachineError& error) {
        if (!address_limit_advice().empty()) {
            throw MachineError(fmt::format("{}; {}", error.what(), address_limit_advice()));
        }
        const std::string reason = log.first_line();
        const std::string mend =
            "use another size, rate or codec" +
            (encoding.preset > 0 ? ", or a --preset faster than " + preset_names()[encoding.preset] : "");
        throw InputError(reason.empty()
                             ? fmt::format("{}; {}", error.what(), mend)
                             : fmt::format("{}\n    it says: {}\n    {}", error.what(), reason, mend));
    }
}

std::string libav_version() {
    // libavcodec is loaded first, as in a render. Otherwise libavformat might bring in a copy of it that
    // seedreel cannot find by itself.
    for (const av::Part part :
         {av::Part::codec, av::Part::format, av::Part::filter, av::Part::resample, av::Part::scale}) {
        av::library(part);
    }
    return av::av_version_info();
}

} // namespace seedreel
