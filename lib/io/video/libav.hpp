#pragma once

#include "core/image/yuv.hpp"
#include "core/system/file.hpp"
#include "core/system/library.hpp"
#include "io/encoding.hpp"

#include <memory>

// This file declares libav's functions under their usual names in the namespace `av`. Each library is opened
// when one of its functions is first called, since loading them all makes a small still take 1.4 times as
// long.
extern "C" {
#include <libavcodec/avcodec.h>
#include <libavfilter/avfilter.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavformat/avformat.h>
#include <libavutil/display.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libswresample/swresample.h>
#include <libswscale/swscale.h>
}
#include <atomic>
#include <cstdint>

namespace seedreel::av {

enum class Part : std::uint8_t { util, codec, format, filter, resample, scale };

/// Returns one of libav's libraries, and loads it on first use, in the major version that seedreel was
/// compiled against. Throws a MachineError that says what to install if it is missing.
const Library& library(Part part);

template <class Function> class Import;

template <class Result, class... Arguments> class Import<Result(Arguments...)> {
public:
    constexpr Import(Part part, const char* name) noexcept : part_(part), name_(name) {}

    Result operator()(Arguments... arguments) const {
        if (function_ == nullptr) {
            function_ = library(part_).template get<Result(Arguments...)>(name_);
        }
        return function_.load()(arguments...);
    }

private:
    Part part_;
    const char* name_;
    mutable std::atomic<Result (*)(Arguments...)> function_ = nullptr;
};

/// Names the Import type for a function in a `decltype`, and is never defined. Deducing the type in this way
/// drops the function's attributes.
template <class Result, class... Arguments> Import<Result(Arguments...)> import_of(Result (*)(Arguments...));

// NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is declared here
#define SEEDREEL_IMPORT_AV(part, name)                                                                       \
    inline constinit const decltype(import_of(::name)) name(Part::part, #name)

SEEDREEL_IMPORT_AV(util, av_channel_layout_default);
SEEDREEL_IMPORT_AV(util, av_channel_layout_from_mask);
SEEDREEL_IMPORT_AV(util, av_color_primaries_name);
SEEDREEL_IMPORT_AV(util, av_color_space_name);
SEEDREEL_IMPORT_AV(util, av_color_transfer_name);
SEEDREEL_IMPORT_AV(util, av_dict_free);
SEEDREEL_IMPORT_AV(util, av_dict_get);
SEEDREEL_IMPORT_AV(util, av_dict_set);
SEEDREEL_IMPORT_AV(util, av_display_rotation_set);
SEEDREEL_IMPORT_AV(util, av_frame_alloc);
SEEDREEL_IMPORT_AV(util, av_frame_clone);
SEEDREEL_IMPORT_AV(util, av_frame_free);
SEEDREEL_IMPORT_AV(util, av_frame_get_buffer);
SEEDREEL_IMPORT_AV(util, av_frame_get_side_data);
SEEDREEL_IMPORT_AV(util, av_frame_make_writable);
SEEDREEL_IMPORT_AV(util, av_frame_unref);
SEEDREEL_IMPORT_AV(util, av_free);
SEEDREEL_IMPORT_AV(util, av_get_pix_fmt);
SEEDREEL_IMPORT_AV(util, av_log_set_level);
SEEDREEL_IMPORT_AV(util, av_mallocz);
SEEDREEL_IMPORT_AV(util, av_opt_find);
SEEDREEL_IMPORT_AV(util, av_opt_set_int);
SEEDREEL_IMPORT_AV(util, av_pix_fmt_desc_get);
SEEDREEL_IMPORT_AV(util, av_read_image_line2);
SEEDREEL_IMPORT_AV(util, av_rescale_q);
SEEDREEL_IMPORT_AV(util, av_strerror);
SEEDREEL_IMPORT_AV(util, av_version_info);

SEEDREEL_IMPORT_AV(codec, av_new_packet);
SEEDREEL_IMPORT_AV(codec, av_packet_alloc);
SEEDREEL_IMPORT_AV(codec, av_packet_free);
SEEDREEL_IMPORT_AV(codec, av_packet_get_side_data);
SEEDREEL_IMPORT_AV(codec, av_packet_new_side_data);
SEEDREEL_IMPORT_AV(codec, av_packet_rescale_ts);
SEEDREEL_IMPORT_AV(codec, av_packet_unref);
SEEDREEL_IMPORT_AV(codec, avcodec_alloc_context3);
SEEDREEL_IMPORT_AV(codec, avcodec_find_decoder);
SEEDREEL_IMPORT_AV(codec, avcodec_find_decoder_by_name);
SEEDREEL_IMPORT_AV(codec, avcodec_find_encoder_by_name);
SEEDREEL_IMPORT_AV(codec, avcodec_free_context);
SEEDREEL_IMPORT_AV(codec, avcodec_get_name);
SEEDREEL_IMPORT_AV(codec, avcodec_is_open);
SEEDREEL_IMPORT_AV(codec, avcodec_open2);
SEEDREEL_IMPORT_AV(codec, avcodec_parameters_alloc);
SEEDREEL_IMPORT_AV(codec, avcodec_parameters_copy);
SEEDREEL_IMPORT_AV(codec, avcodec_parameters_free);
SEEDREEL_IMPORT_AV(codec, avcodec_parameters_from_context);
SEEDREEL_IMPORT_AV(codec, avcodec_parameters_to_context);
SEEDREEL_IMPORT_AV(codec, avcodec_receive_frame);
SEEDREEL_IMPORT_AV(codec, avcodec_receive_packet);
SEEDREEL_IMPORT_AV(codec, avcodec_send_frame);
SEEDREEL_IMPORT_AV(codec, avcodec_send_packet);

SEEDREEL_IMPORT_AV(format, av_find_best_stream);
SEEDREEL_IMPORT_AV(format, av_interleaved_write_frame);
SEEDREEL_IMPORT_AV(format, av_read_frame);
SEEDREEL_IMPORT_AV(format, av_stream_get_parser);
SEEDREEL_IMPORT_AV(format, av_write_trailer);
SEEDREEL_IMPORT_AV(format, avformat_alloc_context);
SEEDREEL_IMPORT_AV(format, avformat_alloc_output_context2);
SEEDREEL_IMPORT_AV(format, avformat_close_input);
SEEDREEL_IMPORT_AV(format, avformat_find_stream_info);
SEEDREEL_IMPORT_AV(format, avformat_free_context);
SEEDREEL_IMPORT_AV(format, avformat_new_stream);
SEEDREEL_IMPORT_AV(format, avformat_open_input);
SEEDREEL_IMPORT_AV(format, avformat_write_header);
SEEDREEL_IMPORT_AV(format, avio_alloc_context);
SEEDREEL_IMPORT_AV(format, avio_closep);
SEEDREEL_IMPORT_AV(format, avio_context_free);
SEEDREEL_IMPORT_AV(format, avio_flush);
SEEDREEL_IMPORT_AV(format, avio_open);

SEEDREEL_IMPORT_AV(filter, av_buffersink_get_frame);
SEEDREEL_IMPORT_AV(filter, av_buffersrc_add_frame_flags);
SEEDREEL_IMPORT_AV(filter, avfilter_get_by_name);
SEEDREEL_IMPORT_AV(filter, avfilter_graph_alloc);
SEEDREEL_IMPORT_AV(filter, avfilter_graph_config);
SEEDREEL_IMPORT_AV(filter, avfilter_graph_create_filter);
SEEDREEL_IMPORT_AV(filter, avfilter_graph_free);
SEEDREEL_IMPORT_AV(filter, avfilter_link);

SEEDREEL_IMPORT_AV(resample, swr_alloc_set_opts2);
SEEDREEL_IMPORT_AV(resample, swr_convert);
SEEDREEL_IMPORT_AV(resample, swr_free);
SEEDREEL_IMPORT_AV(resample, swr_get_out_samples);
SEEDREEL_IMPORT_AV(resample, swr_init);

SEEDREEL_IMPORT_AV(scale, sws_freeContext);
SEEDREEL_IMPORT_AV(scale, sws_getCoefficients);
SEEDREEL_IMPORT_AV(scale, sws_getContext);
SEEDREEL_IMPORT_AV(scale, sws_scale);
SEEDREEL_IMPORT_AV(scale, sws_setColorspaceDetails);

#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 0)
SEEDREEL_IMPORT_AV(codec, av_packet_side_data_new);
#else
SEEDREEL_IMPORT_AV(format, av_stream_new_side_data);
#endif

#undef SEEDREEL_IMPORT_AV

// The rest of this file has smart pointers for libav's objects, and turns its errors into exceptions.

template <auto& Free> struct Freer {
    template <class T> void operator()(T* object) const { Free(&object); }
};

using FramePointer = std::unique_ptr<AVFrame, Freer<av_frame_free>>;
using PacketPointer = std::unique_ptr<AVPacket, Freer<av_packet_free>>;
using CodecPointer = std::unique_ptr<AVCodecContext, Freer<avcodec_free_context>>;
using ParametersPointer = std::unique_ptr<AVCodecParameters, Freer<avcodec_parameters_free>>;
using ReaderPointer = std::unique_ptr<AVFormatContext, Freer<avformat_close_input>>;
using ResamplerPointer = std::unique_ptr<SwrContext, Freer<swr_free>>;

inline void close_writer(AVFormatContext** format) {
    avio_closep(&(*format)->pb);
    avformat_free_context(*format);
}
using WriterPointer = std::unique_ptr<AVFormatContext, Freer<close_writer>>;

/// A dictionary of options for one libav call. libav leaves the options that it does not know in the
/// dictionary, so call `require_all_used` afterwards to catch them.
class Options {
public:
    Options() = default;
    Options(const Options&) = delete;
    Options& operator=(const Options&) = delete;
    ~Options() {
        if (entries_ != nullptr) {
            av_dict_free(&entries_);
        }
    }

    void set(const std::string& key, const std::string& value) {
        av_dict_set(&entries_, key.c_str(), value.c_str(), 0);
    }
    AVDictionary** pointer() { return &entries_; }
    void require_all_used(std::string_view user) const;

private:
    AVDictionary* entries_ = nullptr;
};

/// Throws a MachineError if a libav status is negative. The message is `failure`, followed by libav's reason.
void check(int status, std::string_view failure);

template <class T> T* allocated(T* object) {
    if (object == nullptr) {
        throw std::bad_alloc();
    }
    return object;
}

/// Opens a demuxer on a local file. `formats` lists the demuxers that may read it. If none of them reads
/// playlists, the file cannot send libav to another file or to the network. If `bytes` is given, it is read
/// in place of the file. Throws an InputError that calls the file by `noun`.
ReaderPointer open_local_file(const Path& path, const char* formats, std::string_view noun,
                              AVIOContext* bytes = nullptr);

FramePointer make_frame(Size size, AVPixelFormat format);
Planes planes_of(const AVFrame& frame);
AVPixelFormat pixel_format(const Encoding& encoding);
AVCodecID codec_id(Codec codec);
AVRational rational(const Fraction& number);

/// Returns the URL by which libav opens a local file. Without "file:", libav would take the start of a name
/// such as "12:30.mp4" for a protocol.
inline std::string url_of(const Path& path) { return "file:" + path.string(); }

} // namespace seedreel::av
