#include "formats/audio/resampler.hpp"
#include "formats/decode/footage.hpp"
#include "formats/decode/truncation.hpp"
#include "formats/picture.hpp"
#include "formats/video/libav.hpp"
#include "system/interrupt.hpp"

#include <cstring>
#include <fmt/format.h>

namespace seedreel {
namespace {

/// How a player should turn a picture: nine numbers, of which four are 65,536 times sines and cosines.
using DisplayMatrix = std::array<std::int32_t, 9>;

template <class SideData> std::optional<DisplayMatrix> matrix_in(const SideData* data) {
    DisplayMatrix matrix{};
    if (data == nullptr || data->size < sizeof matrix) {
        return std::nullopt;
    }
    std::memcpy(matrix.data(), data->data, sizeof matrix);
    return matrix;
}

/// Sets the nearest quarter turn, and the tilt from there.
void orient(FootageFrame& frame, const DisplayMatrix& matrix) {
    const Vec2 row{static_cast<double>(matrix[0]), static_cast<double>(matrix[1])};
    const bool is_transposed = std::abs(row.y) > std::abs(row.x);
    frame.display = is_transposed ? Orientation{matrix[1] < 0, matrix[3] < 0, true}
                                  : Orientation{matrix[0] < 0, matrix[4] < 0, false};
    frame.tilt = (is_transposed ? row.x : row.y) / std::max(length(row), 1.0);
}

std::optional<DisplayMatrix> display_matrix(const AVStream& stream) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 0)
    const std::span all(stream.codecpar->coded_side_data,
                        static_cast<std::size_t>(stream.codecpar->nb_coded_side_data));
#else
    const std::span all(stream.side_data, static_cast<std::size_t>(stream.nb_side_data));
#endif
    const auto found = std::ranges::find(all, AV_PKT_DATA_DISPLAYMATRIX, &AVPacketSideData::type);
    return matrix_in(found != all.end() ? &*found : nullptr);
}

/// FFmpeg's own decoders of VP8 and VP9 leave out the alpha that WebM keeps beside them.
const AVCodec* decoder_for(const AVStream& stream) {
    const AVCodecID codec = stream.codecpar->codec_id;
    const bool has_alpha = av::av_dict_get(stream.metadata, "alpha_mode", nullptr, 0) != nullptr;
    const AVCodec* libvpx =
        has_alpha && (codec == AV_CODEC_ID_VP8 || codec == AV_CODEC_ID_VP9)
            ? av::avcodec_find_decoder_by_name(codec == AV_CODEC_ID_VP8 ? "libvpx" : "libvpx-vp9")
            : nullptr;
    return libvpx != nullptr ? libvpx : av::avcodec_find_decoder(codec);
}

/// One stream, which is chosen by its first packet. Nothing is decoded to find out about the streams, so the
/// size limit holds from the start.
struct StreamDecoder {
    /// Leaves `codec` null if libav has no decoder that will start.
    void open(const AVStream& own, int threads) {
        stream = &own;
        const AVCodec* decoder = decoder_for(own);
        codec.reset(av::allocated(av::avcodec_alloc_context3(decoder)));
        codec->pkt_timebase = own.time_base;
        codec->thread_count = threads;
        codec->max_pixels = max_pixels;
        // These decoders conceal damage unless they are strict. Others must not be: FFmpeg 5.1's MPEG-4
        // decoder then aborts.
        constexpr std::array secretive{AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_PNG,
                                       AV_CODEC_ID_MJPEG};
        codec->err_recognition =
            AV_EF_CRCCHECK | (std::ranges::count(secretive, own.codecpar->codec_id) > 0 ? AV_EF_EXPLODE : 0);
        if (decoder == nullptr || av::avcodec_parameters_to_context(codec.get(), own.codecpar) < 0 ||
            av::avcodec_open2(codec.get(), decoder, nullptr) < 0) {
            codec.reset();
        }
    }

    [[nodiscard]] std::optional<double> time_of(const AVFrame& frame) const {
        const double seconds = static_cast<double>(frame.best_effort_timestamp) * av_q2d(stream->time_base);
        constexpr double thirty_years = 1e9;
        return frame.best_effort_timestamp != AV_NOPTS_VALUE && std::abs(seconds) < thirty_years
                   ? std::optional(seconds)
                   : std::nullopt;
    }

    const AVStream* stream = nullptr;
    av::CodecPointer codec;
};

class VideoFile final : public Footage {
public:
    VideoFile(const Path& path, int threads, SoundListener listener)
        : name_(path.string()), threads_(threads), listener_(std::move(listener)) {
        if (std::error_code error;
            std::filesystem::exists(path, error) && !std::filesystem::is_regular_file(path, error)) {
            throw InputError(name_, "this is not a plain file; save the video first");
        }
        if (InputFile(path).read(1).empty()) {
            throw InputError(name_, "this file is empty");
        }
        is_cut_ = is_cut_short(path);
        if (!open(path) && !is_cut_) {
            throw InputError(name_, "this is not a video that FFmpeg reads, or it is damaged, or it is a "
                                    "playlist that names other files");
        }
    }

    std::optional<FootageFrame> next() override {
        while (!has_ended_) {
            throw_if_interrupted();
            const int status =
                video_.codec ? av::avcodec_receive_frame(video_.codec.get(), frame_.get()) : AVERROR(EAGAIN);
            if (status >= 0) {
                return taken_frame();
            }
            if (status != AVERROR(EAGAIN) && status != AVERROR_EOF) {
                note_undecodable();
            }
            // A decoder that is being drained may give one error for each of its threads.
            if (status == AVERROR_EOF || (is_draining_ && errors_in_draining_++ > threads_)) {
                end();
            } else if (!is_draining_) {
                feed();
            }
        }
        return std::nullopt;
    }

private:
    /// The file is opened here and the demuxer is allowed no protocol, so it can open nothing else.
    bool open(const Path& path) {
        av::library(av::Part::codec);
        AVIOContext* bytes = nullptr;
        if (av::avio_open(&bytes, av::url_of(path).c_str(), AVIO_FLAG_READ) < 0) {
            return false;
        }
        bytes_.reset(bytes);
        AVFormatContext* format = av::allocated(av::avformat_alloc_context());
        format->pb = bytes;
        av::Options options;
        options.set("protocol_whitelist", "none");
        // Without this, GIF's delays of a hundredth of a second would count as tenths.
        options.set("min_delay", "1");
        const int status = av::avformat_open_input(&format, "", nullptr, options.pointer());
        input_.reset(format);
        return status >= 0;
    }

    void feed() {
        av::av_packet_unref(packet_.get());
        const int status = input_ ? av::av_read_frame(input_.get(), packet_.get()) : AVERROR_EOF;
        if (status < 0) {
            if (status != AVERROR_EOF) {
                note_damage("this file is damaged, and cannot be read past here");
            }
            is_draining_ = true;
            if (video_.codec) {
                av::avcodec_send_packet(video_.codec.get(), nullptr);
            }
            hear(nullptr);
            return;
        }
        const AVStream& stream = *input_->streams[packet_->stream_index];
        choose(stream);
        // A bare stream gives its size only in its packets.
        if (const AVCodecParserContext* parser = av::av_stream_get_parser(&stream);
            parser != nullptr && &stream == video_.stream) {
            require_within_size_limits(parser->width, parser->height, "this video", name_);
        }
        if ((packet_->flags & AV_PKT_FLAG_CORRUPT) != 0) {
            note_damage("this file is damaged: a packet is incomplete");
        }
        // An empty packet would end the stream.
        if (&stream == sound_.stream && packet_->size > 0) {
            hear(packet_.get());
        } else if (&stream == video_.stream && packet_->size > 0 &&
                   av::avcodec_send_packet(video_.codec.get(), packet_.get()) < 0) {
            note_undecodable();
        }
    }

    void choose(const AVStream& stream) {
        const AVCodecParameters& own = *stream.codecpar;
        if (own.codec_type == AVMEDIA_TYPE_VIDEO && video_.stream == nullptr &&
            (stream.disposition & AV_DISPOSITION_ATTACHED_PIC) == 0) {
            require_within_size_limits(own.width, own.height, "this video", name_);
            video_.open(stream, threads_);
            if (!video_.codec) {
                throw InputError(name_,
                                 "this FFmpeg has no decoder for this video, or its header is damaged");
            }
        } else if (own.codec_type == AVMEDIA_TYPE_AUDIO && sound_.stream == nullptr && listener_) {
            sound_.open(stream, 1);
        }
    }

    FootageFrame taken_frame() {
        require_within_size_limits(frame_->width, frame_->height, "this video", name_);
        if (frame_->decode_error_flags != 0 || (frame_->flags & AV_FRAME_FLAG_CORRUPT) != 0) {
            note_undecodable();
        }
        const AVStream& stream = *video_.stream;
        const AVRational aspect =
            stream.sample_aspect_ratio.num > 0 ? stream.sample_aspect_ratio : frame_->sample_aspect_ratio;
        // The times that libav makes up for the last frames of an MPEG file can be wrong.
        const bool has_time = (input_->iformat->flags & AVFMT_NOTIMESTAMPS) == 0 &&
                              (!is_draining_ || frame_->best_effort_timestamp > last_stamp_);
        last_stamp_ = frame_->best_effort_timestamp;
        ++position_;
        FootageFrame frame{DecodedFrame(*frame_),
                           has_time ? video_.time_of(*frame_) : std::nullopt,
                           av_q2d(stream.time_base),
                           aspect.num > 0 && aspect.den > 0 ? av_q2d(aspect) : 1,
                           {}};
        // A turn in the codec's own headers comes with one frame, and holds from there on.
        if (const auto own =
                matrix_in(av::av_frame_get_side_data(frame_.get(), AV_FRAME_DATA_DISPLAYMATRIX))) {
            codecs_matrix_ = own;
        }
        if (const auto matrix = codecs_matrix_ ? codecs_matrix_ : display_matrix(stream)) {
            orient(frame, *matrix);
        }
        return frame;
    }

    /// Null ends the sound.
    void hear(const AVPacket* packet) {
        if (!sound_.codec) {
            return;
        }
        if (av::avcodec_send_packet(sound_.codec.get(), packet) < 0) {
            note_damage("this file is damaged: its sound cannot be decoded");
        }
        while (av::avcodec_receive_frame(sound_.codec.get(), frame_.get()) >= 0) {
            const std::pair kind{sound_format_of(*frame_), static_cast<AVSampleFormat>(frame_->format)};
            const int rate = kind.first.rate;
            if (rate < 4000 || rate > 384'000 || kind.first.channels < 1 || kind.first.channels > 8) {
                continue;
            }
            if (std::exchange(sound_kind_, kind) != kind) {
                mixer_ = make_resampler(kind.first, kind.second, {rate, 1}, AV_SAMPLE_FMT_DBL);
            }
            samples_.clear();
            // NOLINTNEXTLINE(*-const-cast): it only adds const
            resample(*mixer_, const_cast<const std::uint8_t**>(frame_->extended_data), frame_->nb_samples, 1,
                     samples_);
            sound_time_ = sound_.time_of(*frame_).value_or(sound_time_);
            listener_(samples_, sound_time_, rate);
            sound_time_ += static_cast<double>(frame_->nb_samples) / rate;
        }
    }

    void note_undecodable() {
        // Some formats give their size only in the stream, where the decoder has just refused it.
        require_within_size_limits(video_.codec->coded_width, video_.codec->coded_height, "this video",
                                   name_);
        note_damage("this file is damaged: a frame cannot be decoded");
    }

    /// One fault upsets the frames that follow it.
    void note_damage(const char* message) {
        constexpr int aftermath = 30;
        if (damage().empty() || position_ > damage().back().position + aftermath) {
            note({position_, false, message});
        }
    }

    void end() {
        has_ended_ = true;
        if (is_cut_) {
            note({position_, true, "this file is cut short"});
        } else if (position_ == 0 && damage().empty()) {
            throw InputError(
                name_,
                video_.stream == nullptr
                    ? "this file holds no video"
                    : fmt::format(
                          "no frame can be decoded: this video is damaged, or past the limit of {} pixels",
                          max_pixels));
        }
    }

    std::string name_;
    int threads_;
    SoundListener listener_;
    bool is_cut_ = false;
    std::unique_ptr<AVIOContext, av::Freer<av::avio_closep>> bytes_;
    /// Null if the file is cut before its index.
    av::ReaderPointer input_;
    av::PacketPointer packet_{av::allocated(av::av_packet_alloc())};
    av::FramePointer frame_{av::allocated(av::av_frame_alloc())};

    StreamDecoder video_;
    std::optional<DisplayMatrix> codecs_matrix_;
    std::int64_t position_ = 0;
    std::int64_t last_stamp_ = INT64_MIN;
    bool is_draining_ = false;
    int errors_in_draining_ = 0;
    bool has_ended_ = false;

    StreamDecoder sound_;
    /// What `mixer_` takes.
    std::pair<SoundFormat, AVSampleFormat> sound_kind_{{}, AV_SAMPLE_FMT_NONE};
    av::ResamplerPointer mixer_;
    std::vector<double> samples_;
    double sound_time_ = 0;
};

} // namespace

std::unique_ptr<Footage> open_video_file(const Path& path, int threads, SoundListener listener) {
    // As FFmpeg's own tools choose. Each thread holds a frame.
    constexpr int most_threads = 16;
    return std::make_unique<VideoFile>(path, threads > 1 ? std::min(threads + 1, most_threads) : 1,
                                       std::move(listener));
}

} // namespace seedreel
