#include "formats/video/flat_alpha.hpp"

#include "formats/video/encoder_options.hpp"

#include <utility>

namespace seedreel {
namespace {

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

} // namespace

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

} // namespace seedreel
