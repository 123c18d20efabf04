#include "io/video/libav.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <array>
#include <fmt/format.h>
#include <mutex>
#include <optional>

namespace seedreel::av {
namespace {

Library open_part(Part part) {
    // Each name is one literal, which is how scripts/bundle finds it in the program.
    constexpr std::array sonames{"libavutil.so." AV_STRINGIFY(LIBAVUTIL_VERSION_MAJOR),
                                 "libavcodec.so." AV_STRINGIFY(LIBAVCODEC_VERSION_MAJOR),
                                 "libavformat.so." AV_STRINGIFY(LIBAVFORMAT_VERSION_MAJOR),
                                 "libavfilter.so." AV_STRINGIFY(LIBAVFILTER_VERSION_MAJOR),
                                 "libswresample.so." AV_STRINGIFY(LIBSWRESAMPLE_VERSION_MAJOR),
                                 "libswscale.so." AV_STRINGIFY(LIBSWSCALE_VERSION_MAJOR)};
    const char* soname = sonames[static_cast<std::size_t>(part)];
    try {
        return Library(soname);
    } catch (const MachineError& error) {
        const auto words = split(soname, '.');
        const std::string package = fmt::format("{}{}", words.front(), words.back());
        throw MachineError(fmt::format("cannot load FFmpeg's {}, which video needs: {}\n    {}",
                                       words.front(), error.what(), library_advice(error.what(), package)));
    }
}

} // namespace

const Library& library(Part part) {
    static std::mutex mutex;
    static std::array<std::optional<Library>, 6> libraries;
    const std::scoped_lock lock(mutex);
    for (const Part needed : {Part::util, part}) {
        std::optional<Library>& slot = libraries[static_cast<std::size_t>(needed)];
        if (!slot) {
            slot = open_part(needed);
            if (needed == Part::util) {
                // Silence libav's log, since its failures also come back as statuses.
                slot->get<decltype(::av_log_set_level)>("av_log_set_level")(AV_LOG_QUIET);
            }
        }
    }
    return *libraries[static_cast<std::size_t>(part)];
}

void Options::require_all_used(std::string_view user) const {
    if (const AVDictionaryEntry* entry = av_dict_get(entries_, "", nullptr, AV_DICT_IGNORE_SUFFIX)) {
        throw MachineError(fmt::format("this FFmpeg's {} has no option {}", user, in_quotes(entry->key)));
    }
}

void check(int status, std::string_view failure) {
    if (status < 0) {
        std::array<char, AV_ERROR_MAX_STRING_SIZE> reason{};
        av_strerror(status, reason.data(), reason.size());
        throw MachineError(fmt::format("{}: {}", failure, reason.data()));
    }
}

ReaderPointer open_local_file(const Path& path, const char* formats, std::string_view noun,
                              AVIOContext* bytes) {
    // Load the libraries first. A missing library is a MachineError, and the code below would report it as a
    // fault of the file.
    library(Part::codec);
    library(Part::format);
    Options options;
    options.set("protocol_whitelist", "file");
    options.set("format_whitelist", formats);
    AVFormatContext* format = allocated(avformat_alloc_context());
    format->pb = bytes;
    try {
        check(avformat_open_input(&format, url_of(path).c_str(), nullptr, options.pointer()),
              fmt::format("cannot read this {}", noun));
    } catch (const MachineError& error) {
        throw InputError(path.string(), error.what());
    }
    return ReaderPointer(format);
}

FramePointer make_frame(Size size, AVPixelFormat format) {
    FramePointer frame(allocated(av_frame_alloc()));
    frame->width = size.width;
    frame->height = size.height;
    frame->format = format;
    check(av_frame_get_buffer(frame.get(), 0), "cannot make a video frame");
    return frame;
}

Planes planes_of(const AVFrame& frame) {
    Planes planes;
    std::copy_n(frame.data, planes.data.size(), planes.data.begin());
    std::copy_n(frame.linesize, planes.stride.size(), planes.stride.begin());
    return planes;
}

AVPixelFormat pixel_format(const Encoding& encoding) {
    if (encoding.codec == Codec::gif) {
        return AV_PIX_FMT_PAL8;
    }
    if (encoding.codec == Codec::hap) {
        return AV_PIX_FMT_RGBA;
    }
    const char* chroma = std::array{"420", "422", "444"}[static_cast<std::size_t>(encoding.chroma())];
    return av_get_pix_fmt(
        fmt::format("yuv{}{}p{}", encoding.alpha ? "a" : "", chroma, encoding.depth() > 8 ? "10le" : "")
            .c_str());
}

AVCodecID codec_id(Codec codec) {
    constexpr std::array ids{AV_CODEC_ID_H264,   AV_CODEC_ID_HEVC, AV_CODEC_ID_AV1, AV_CODEC_ID_VP9,
                             AV_CODEC_ID_PRORES, AV_CODEC_ID_GIF,  AV_CODEC_ID_HAP};
    return ids[static_cast<std::size_t>(codec)];
}

AVRational rational(const Fraction& number) {
    return {static_cast<int>(number.numerator()), static_cast<int>(number.denominator())};
}

} // namespace seedreel::av
