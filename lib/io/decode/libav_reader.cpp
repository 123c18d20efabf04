#include "core/image/image.hpp"
#include "core/system/file.hpp"
#include "core/system/interrupt.hpp"
#include "io/decode/stream_decoder.hpp"
#include "io/decode/truncation.hpp"
#include "io/decode/video_reader.hpp"
#include "io/image/picture.hpp"
#include "io/video/libav.hpp"
#include "io/video/splice.hpp"

#include <cstring>
#include <fmt/format.h>

namespace seedreel {

namespace {

/// libav's 3x3 matrix that tells a player how to rotate or mirror a frame. Four of its numbers are sines and
/// cosines, multiplied by 65,536.
using DisplayMatrix = std::array<std::int32_t, 9>;

template <class SideData> std::optional<DisplayMatrix> matrix_in(const SideData* data) {
    DisplayMatrix matrix{};
    if (data == nullptr || data->size < sizeof matrix) {
        return std::nullopt;
    }
    std::memcpy(matrix.data(), data->data, sizeof matrix);
    return matrix;
}

/// Sets `frame.display` to the orientation that is nearest to the matrix, and `frame.tilt` to the rest.
void orient(VideoFrame& frame, const DisplayMatrix& matrix) {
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

Interlace interlace_of(const AVFrame& frame) {
#ifdef AV_FRAME_FLAG_INTERLACED
    const bool has_fields = (frame.flags & AV_FRAME_FLAG_INTERLACED) != 0;
    const bool is_top_first = (frame.flags & AV_FRAME_FLAG_TOP_FIELD_FIRST) != 0;
#else
    const bool has_fields = frame.interlaced_frame != 0;
    const bool is_top_first = frame.top_field_first != 0;
#endif
    return !has_fields ? Interlace::progressive
                       : (is_top_first ? Interlace::top_first : Interlace::bottom_first);
}

void fill_missing_tags(AVFrame& frame, ColorTags assumed) {
    if (frame.colorspace == AVCOL_SPC_UNSPECIFIED) {
        frame.colorspace = static_cast<AVColorSpace>(assumed.matrix);
    }
    if (frame.color_primaries == AVCOL_PRI_UNSPECIFIED) {
        frame.color_primaries = static_cast<AVColorPrimaries>(assumed.primaries);
    }
    if (frame.color_trc == AVCOL_TRC_UNSPECIFIED) {
        frame.color_trc = static_cast<AVColorTransferCharacteristic>(assumed.transfer);
    }
}

class VideoFile final : public VideoReader {
public:
    /// Reads the bytes of `part`, or the whole file `path` if that is null.
    VideoFile(const Path& path, const MediaPart* part, const VideoReaderOptions& options)
        : name_(path.string()), options_(options), sound_(options.listener) {
        // The number of threads is chosen as FFmpeg's tools choose it. Each thread holds a frame in memory.
        constexpr int most_threads = 16;
        options_.threads = options.threads > 1 ? std::min(options.threads + 1, most_threads) : 1;
        bytes_.emplace(part != nullptr ? part->bytes : std::vector{whole_file(path)});
        input_ = open_demuxer(bytes_->bytes());
        if (!input_ && !is_cut_) {
            throw InputError(name_, "this is not a video that FFmpeg reads, or it is damaged, or it is a "
                                    "playlist that names other files");
        }
    }

    [[nodiscard]] int video_tracks() const override {
        return input_ ? static_cast<int>(streams_of(*input_, AVMEDIA_TYPE_VIDEO).size()) : 0;
    }

    std::optional<VideoFrame> next() override {
        while (!has_ended_) {
            throw_if_interrupted();
            const int status = video_.codec ? video_.receive() : AVERROR(EAGAIN);
            if (status >= 0) {
                return taken_frame();
            }
            if (status != AVERROR(EAGAIN) && status != AVERROR_EOF) {
                note_undecodable();
            }
            // A decoder that is being drained may give one error for each of its threads.
            if (status == AVERROR_EOF || (is_draining_ && errors_in_draining_++ > options_.threads)) {
                end();
            } else if (!is_draining_) {
                feed();
            }
        }
        return std::nullopt;
    }

private:
    FileStretch whole_file(const Path& path) {
        std::error_code error;
        if (std::filesystem::exists(path, error) && !std::filesystem::is_regular_file(path, error)) {
            throw InputError(name_, "this is not a plain file; save the video first");
        }
        if (InputFile(path).read(1).empty()) {
            throw InputError(name_, "this file is empty");
        }
        is_cut_ = is_cut_short(path);
        crop_ = options_.track == 0 ? matroska_crop(path) : Rect();
        return {path, 0, FileBytes(path).size()};
    }

    void check_size(int width, int height) const {
        located(name_,
                [&] { require_within_size_limits(width, height, "this video", options_.longest_side); });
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
                video_.send(nullptr);
                decode_sound(nullptr);
            }
            return;
        }
        const AVStream& stream = *input_->streams[packet_->stream_index];
        if (video_.stream == nullptr) {
            choose(stream);
        }
        // A bare stream gives its size only in its packets.
        if (const AVCodecParserContext* parser = av::av_stream_get_parser(&stream);
            parser != nullptr && &stream == video_.stream) {
            check_size(parser->width, parser->height);
        }
        // MPEG-TS also marks a packet as corrupt wherever whole segments were joined, so its mark is ignored.
        // The decoders find any real loss.
        if ((packet_->flags & AV_PKT_FLAG_CORRUPT) != 0 &&
            std::string_view(input_->iformat->name) != "mpegts") {
            note_damage("this file is damaged: a packet is incomplete");
        }
        decode_sound(packet_.get());
        // An empty packet would end the stream.
        if (&stream == video_.stream && packet_->size > 0 && video_.send(packet_.get()) < 0) {
            note_undecodable();
        }
    }

    /// Opens the video decoder if `stream` is the wanted track. This is tried as packets arrive, because some
    /// formats announce a stream only with its first packet.
    void choose(const AVStream& stream) {
        const auto tracks = streams_of(*input_, AVMEDIA_TYPE_VIDEO);
        if (std::ranges::find(tracks, &stream) - tracks.begin() != options_.track ||
            options_.track >= std::ssize(tracks)) {
            return;
        }
        check_size(stream.codecpar->width, stream.codecpar->height);
        if (!video_.open(stream, reader_settings(stream, options_.threads))) {
            throw InputError(name_, "this FFmpeg has no decoder for this video, or its header is damaged");
        }
    }

    VideoFrame taken_frame() {
        AVFrame& decoded = *video_.frame;
        check_size(decoded.width, decoded.height);
        if (decoded.decode_error_flags != 0 || (decoded.flags & AV_FRAME_FLAG_CORRUPT) != 0) {
            note_undecodable();
        }
        const AVStream& stream = *video_.stream;
        const AVRational aspect =
            stream.sample_aspect_ratio.num > 0 ? stream.sample_aspect_ratio : decoded.sample_aspect_ratio;
        // The times that libav makes up for the last frames of an MPEG file can be wrong.
        const bool has_time = (input_->iformat->flags & AVFMT_NOTIMESTAMPS) == 0 &&
                              (!is_draining_ || decoded.best_effort_timestamp > last_stamp_);
        last_stamp_ = decoded.best_effort_timestamp;
        ++position_;
        if (options_.assumed != ColorSystem::bt709) {
            fill_missing_tags(decoded, tags_of(options_.assumed));
        }
        VideoFrame frame{DecodedFrame(decoded),
                         has_time ? video_.frame_time() : std::nullopt,
                         av_q2d(stream.time_base),
                         aspect.num > 0 && aspect.den > 0 ? av_q2d(aspect) : 1,
                         {}};
        frame.crop = crop_;
        frame.interlace = interlace_of(decoded);
        frame.containers_matrix = stream.codecpar->color_space;
        // A rotation in the codec's headers comes with one frame, and applies to all later frames too.
        if (const auto attached =
                matrix_in(av::av_frame_get_side_data(&decoded, AV_FRAME_DATA_DISPLAYMATRIX))) {
            codecs_matrix_ = attached;
        }
        if (const auto matrix = codecs_matrix_ ? codecs_matrix_ : display_matrix(stream)) {
            orient(frame, *matrix);
        }
        return frame;
    }

    void decode_sound(const AVPacket* packet) {
        if (!sound_.decode(*input_, packet)) {
            note_damage("this file is damaged: its sound cannot be decoded");
        }
    }

    void note_undecodable() {
        // Some formats give their size only in the stream, where the decoder has just refused it.
        check_size(video_.codec->coded_width, video_.codec->coded_height);
        note_damage("this file is damaged: a frame cannot be decoded");
    }

    /// Records damage at the current frame, unless some was recorded within the last 30 frames. One fault
    /// also upsets the frames that follow it.
    void note_damage(const char* message) {
        constexpr int aftermath = 30;
        if (damage().empty() || position_ > damage().back().position.value_or(0) + aftermath) {
            note({position_, false, message});
        }
    }

    void end() {
        has_ended_ = true;
        if (is_cut_) {
            note({position_, true, "this file is cut short"});
        } else if (options_.track > 0 && options_.track >= video_tracks()) {
            throw InputError(
                name_, fmt::format("there is no track {}: this file has {}, counted from 0", options_.track,
                                   counted(static_cast<std::size_t>(video_tracks()), "video track")));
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
    VideoReaderOptions options_;
    Rect crop_;
    bool is_cut_ = false;
    std::optional<Splice> bytes_;
    /// The demuxer. It is null if the file is cut short before its index.
    av::ReaderPointer input_;
    av::PacketPointer packet_{av::allocated(av::av_packet_alloc())};

    StreamDecoder video_;
    std::optional<DisplayMatrix> codecs_matrix_;
    std::int64_t position_ = 0;
    std::int64_t last_stamp_ = INT64_MIN;
    bool is_draining_ = false;
    int errors_in_draining_ = 0;
    bool has_ended_ = false;

    SoundTrackDecoder sound_;
};

} // namespace

std::unique_ptr<VideoReader> open_video_file(const Path& path, const VideoReaderOptions& options) {
    return std::make_unique<VideoFile>(path, nullptr, options);
}

std::unique_ptr<VideoReader> open_video_part(const Path& name, const MediaPart& part,
                                             const VideoReaderOptions& options) {
    return std::make_unique<VideoFile>(name, &part, options);
}

} // namespace seedreel
