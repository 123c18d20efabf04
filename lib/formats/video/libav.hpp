#pragma once

// Owners for libav's objects, and its errors as exceptions. Only `formats` includes this.

#include "formats/encoding.hpp"
#include "formats/video/libav_imports.hpp"
#include "image/yuv.hpp"
#include "system/file.hpp"

#include <memory>

namespace seedreel::av {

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

/// Options for one call. libav leaves those that it does not know, so `require_all_used` follows the call.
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

/// Throws a MachineError for a negative status. `failure` is the start of its message.
void check(int status, std::string_view failure);

template <class T> T* allocated(T* object) {
    if (object == nullptr) {
        throw std::bad_alloc();
    }
    return object;
}

/// `formats` lists the demuxers that may read it. With no playlist among them, a file cannot send libav to
/// another file or to the network. Throws an InputError that calls the file by `noun`. With `bytes`,
/// those are read in the file's place.
ReaderPointer open_local_file(const Path& path, const char* formats, std::string_view noun,
                              AVIOContext* bytes = nullptr);

FramePointer make_frame(Size size, AVPixelFormat format);
Planes planes_of(const AVFrame& frame);
AVPixelFormat pixel_format(const Encoding& encoding);
AVCodecID codec_id(Codec codec);
AVRational rational(const Fraction& number);

/// Without the prefix, "12:30.mp4" would name a protocol.
inline std::string url_of(const Path& path) { return "file:" + path.string(); }

} // namespace seedreel::av
