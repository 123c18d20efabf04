#include "formats/video/video_encoder.hpp"

#include "formats/video/encoder_options.hpp"
#include "formats/video/gif_palette.hpp"
#include "image/yuv.hpp"
#include "system/interrupt.hpp"
#include "system/stopwatch.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

class VideoEncoder final : public Encoder {
public:
    explicit VideoEncoder(EncoderSetup setup)
        : setup_(std::move(setup)),
          failure_(fmt::format("the {} encoder failed", require_encoder(setup_.encoding))) {
        if (setup_.encoding.codec == Codec::gif) {
            palette_.emplace(setup_.encoding.size);
        } else {
            picture_ = av::make_frame(setup_.encoding.size, av::pixel_format(setup_.encoding));
            tag_as_bt709(*picture_);
        }
    }
    VideoEncoder(const VideoEncoder&) = delete;
    VideoEncoder& operator=(const VideoEncoder&) = delete;

    // NOLINTNEXTLINE(bugprone-exception-escape): only if memory runs out for one blank frame
    ~VideoEncoder() override {
        if (codec_) {
            prepare_to_close(*codec_, setup_.encoding, frames_ == 0);
        }
    }

    void preview(const Frame& frame) override { palette_->add_sample(frame.image()); }

    void write(const Frame& frame) override {
        if (!codec_) {
            codec_ = open_codec(setup_.encoding, setup_.cores);
            header_ = header_of(*codec_);
            frames_ = 0;
        }
        AVFrame* picture = converted(frame);
        picture->pts = frames_++;
        send(picture);
    }

    void flush() override {
        if (codec_) {
            send(nullptr);
            codec_.reset();
        }
    }

    [[nodiscard]] StreamHeader header() const override { return header_; }

private:
    AVFrame* converted(const Frame& frame) {
        const Stopwatch stopwatch(Phase::convert);
        if (palette_) {
            return palette_->map(frame.image());
        }
        // This copies the last picture only if the encoder still holds it.
        av::check(av::av_frame_make_writable(picture_.get()), failure_);
        const Planes planes = av::planes_of(*picture_);
        for (const Rect area : frame.changed_since(std::exchange(converted_, frame.id))) {
            if (traits_of(setup_.encoding.codec).is_subsampled) {
                to_yuv420(frame.image(), area, planes);
            } else if (picture_->format == AV_PIX_FMT_RGBA) {
                for (int y = area.top; y < area.bottom; ++y) {
                    std::copy_n(frame.image().at(area.left, y), area.width(),
                                reinterpret_cast<Color*>(planes.row(0, y)) + area.left);
                }
            } else {
                to_yuv444_10(frame.image(), area, planes);
            }
        }
        return picture_.get();
    }

    /// Null ends the stream.
    void send(AVFrame* picture) {
        const Stopwatch stopwatch(Phase::compress);
        av::check(av::avcodec_send_frame(codec_.get(), picture), failure_);
        while (true) {
            throw_if_interrupted();
            const int status = av::avcodec_receive_packet(codec_.get(), packet_.get());
            if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) {
                return;
            }
            av::check(status, failure_);
            std::size_t alpha_size = 0;
            const std::uint8_t* alpha =
                av::av_packet_get_side_data(packet_.get(), AV_PKT_DATA_MATROSKA_BLOCKADDITIONAL, &alpha_size);
            setup_.deliver({packet_->pts, (packet_->flags & AV_PKT_FLAG_KEY) != 0,
                            as_text(std::span(packet_->data, static_cast<std::size_t>(packet_->size))),
                            as_text(std::span(alpha, alpha_size))});
        }
    }

    EncoderSetup setup_;
    std::string failure_;
    /// A GIF has the first, and any other video the second, which holds the frame `converted_`.
    std::optional<GifPalette> palette_;
    av::FramePointer picture_;
    FrameId converted_;

    /// Null between streams.
    av::CodecPointer codec_;
    StreamHeader header_;
    std::int64_t frames_ = 0;
    av::PacketPointer packet_{av::allocated(av::av_packet_alloc())};
};

} // namespace

std::unique_ptr<Encoder> make_video_encoder(EncoderSetup setup) {
    return std::make_unique<VideoEncoder>(std::move(setup));
}

} // namespace seedreel
