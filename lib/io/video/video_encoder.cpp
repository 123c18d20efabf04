#include "io/video/video_encoder.hpp"

#include "core/image/yuv.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/stopwatch.hpp"
#include "io/encoder.hpp"
#include "io/video/encoder_options.hpp"
#include "io/video/gif_palette.hpp"
#include "io/video/yuv_converter.hpp"

#include <fmt/format.h>
#include <map>
#include <utility>

namespace seedreel {
namespace {

/// Keeps wholly clear and wholly opaque frames exact in VP9. Its alpha is a second lossy stream, in which
/// such a frame would otherwise show traces of the frames before it. This class replaces the alpha packet of
/// each such frame with a lossless key frame, which is tiny because the plane is flat.
class FlatAlpha {
public:
    explicit FlatAlpha(const Encoding& encoding) : encoding_(encoding) {}

    /// Notes whether a frame's alpha is flat, before the frame is encoded. Returns true if it must be encoded
    /// as a key frame, which is so after a replaced packet: the decoder no longer has the frames that the
    /// encoder refers to.
    bool add_frame(ImageView image, std::int64_t shown_at);
    /// Replaces the packet's alpha if its frame was wholly clear or wholly opaque.
    void correct(Packet& packet);

private:
    Encoding encoding_;
    /// The alpha of each flat frame that the encoder still holds, by the frame's time.
    std::map<std::int64_t, std::uint8_t> pending_;
    /// The lossless packet for each of the two alpha values, encoded when it is first needed.
    std::map<std::uint8_t, std::string> packets_;
    bool last_was_flat_ = false;
};

std::string lossless_alpha_packet(Encoding encoding, std::uint8_t alpha) {
    encoding.crf = lossless_crf;
    encoding.preset = 0;
    const av::CodecPointer codec = open_codec(encoding, 1);
    const av::FramePointer frame = av::make_frame(encoding.stored_size(), codec->pix_fmt);
    frame->pts = 0;
    // Only the alpha plane is kept, so the colour planes are given the same value.
    for (int plane = 0; plane < 4; ++plane) {
        const int rows = plane == 1 || plane == 2 ? frame->height / 2 : frame->height;
        std::fill_n(frame->data[plane], std::ptrdiff_t{rows} * frame->linesize[plane], alpha);
    }
    constexpr std::string_view failure = "the VP9 encoder failed";
    const av::PacketPointer packet(av::allocated(av::av_packet_alloc()));
    av::check(av::avcodec_send_frame(codec.get(), frame.get()), failure);
    av::check(av::avcodec_send_frame(codec.get(), nullptr), failure);
    av::check(av::avcodec_receive_packet(codec.get(), packet.get()), failure);
    return std::string(alpha_of(*packet));
}

bool FlatAlpha::add_frame(ImageView image, std::int64_t shown_at) {
    const std::uint8_t alpha = image.at(0, 0)->a;
    const bool is_flat =
        (alpha == 0 || alpha == 255) &&
        std::ranges::all_of(image.pixels(), [alpha](Color pixel) { return pixel.a == alpha; });
    if (is_flat) {
        pending_[shown_at] = alpha;
    }
    return std::exchange(last_was_flat_, is_flat) && !is_flat;
}

void FlatAlpha::correct(Packet& packet) {
    if (const auto flat = pending_.extract(packet.shown_at)) {
        std::string& lossless = packets_[flat.mapped()];
        if (lossless.empty()) {
            lossless = lossless_alpha_packet(encoding_, flat.mapped());
        }
        packet.alpha = lossless;
    }
}

void tag_fields(AVFrame& frame, Interlace interlace) {
    const bool has_fields = interlace != Interlace::progressive;
    const bool is_top_first = interlace == Interlace::top_first;
#ifdef AV_FRAME_FLAG_INTERLACED
    frame.flags |=
        (has_fields ? AV_FRAME_FLAG_INTERLACED : 0) | (is_top_first ? AV_FRAME_FLAG_TOP_FIELD_FIRST : 0);
#else
    frame.interlaced_frame = has_fields ? 1 : 0;
    frame.top_field_first = is_top_first ? 1 : 0;
#endif
}

class VideoEncoder final : public Encoder {
public:
    explicit VideoEncoder(EncoderSetup setup)
        : setup_(std::move(setup)),
          failure_(fmt::format("the {} encoder failed", require_encoder(setup_.encoding))) {
        if (setup_.encoding.codec == Codec::gif) {
            palette_.emplace(setup_.encoding.size);
        } else {
            picture_ = av::make_frame(setup_.encoding.stored_size(), av::pixel_format(setup_.encoding));
            tag_colors(*picture_, setup_.encoding.format);
            tag_fields(*picture_, setup_.encoding.format.interlace);
        }
        if (setup_.encoding.codec == Codec::vp9 && setup_.encoding.alpha) {
            flat_alpha_.emplace(setup_.encoding);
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
        // Variable timing never drops the first frame of a stream, since a segment must begin with a frame.
        if (frames_ > 0 && setup_.leaves_out && setup_.leaves_out(frame.position)) {
            ++frames_;
            return;
        }
        AVFrame* picture = converted(frame);
        picture->pts = frames_++;
        if (flat_alpha_) {
            const bool needs_key_frame = flat_alpha_->add_frame(frame.image(), picture->pts);
            picture->pict_type = needs_key_frame ? AV_PICTURE_TYPE_I : AV_PICTURE_TYPE_NONE;
        }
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
        if (palette_) {
            const Stopwatch stopwatch(Phase::convert);
            return palette_->map(frame.image());
        }
        // This copies the last picture only if the encoder still holds it.
        av::check(av::av_frame_make_writable(picture_.get()), failure_);
        const Planes planes = av::planes_of(*picture_);
        if (!setup_.encoding.is_rgb()) {
            converter_.convert(frame, planes);
        }
        for (int y = 0; y < picture_->height && setup_.encoding.is_rgb(); ++y) {
            std::copy_n(frame.image().at(0, y), picture_->width, reinterpret_cast<Color*>(planes.row(0, y)));
        }
        return picture_.get();
    }

    /// Sends a frame to the encoder, and delivers the packets that are ready. A null frame ends the stream.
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
            Packet packet{packet_->pts, (packet_->flags & AV_PKT_FLAG_KEY) != 0,
                          as_text(std::span(packet_->data, static_cast<std::size_t>(packet_->size))),
                          alpha_of(*packet_)};
            if (flat_alpha_) {
                flat_alpha_->correct(packet);
            }
            setup_.deliver(packet);
        }
    }

    EncoderSetup setup_;
    std::string failure_;
    /// The palette that frames are mapped to. Only a GIF has one.
    std::optional<GifPalette> palette_;
    /// The buffer that frames are converted into for the encoder. It is null for a GIF.
    av::FramePointer picture_;
    YuvConverter converter_{setup_.encoding};
    /// Keeps wholly clear and wholly opaque frames exact. Only VP9 with alpha has it.
    std::optional<FlatAlpha> flat_alpha_;

    /// The open libav encoder. It is null before the first frame and after each `flush`.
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
