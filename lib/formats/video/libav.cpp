#include "formats/video/libav.hpp"

#include "base/error.hpp"

#include <fmt/format.h>

#include <array>

namespace seedreel::av {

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
    // A missing library is the machine's fault, so it must not fail below as the file's.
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
