#include "formats/video/release_1.hpp"

#include "formats/video/libav.hpp"
#include "system/interrupt.hpp"

namespace seedreel::release_1 {

std::int64_t count_clean_frames(const Path& video) {
    const av::ReaderPointer input = av::open_local_file(video, "mov,matroska", "video");
    const AVCodec* decoder =
        input->nb_streams == 1 ? av::avcodec_find_decoder(input->streams[0]->codecpar->codec_id) : nullptr;
    if (decoder == nullptr) {
        return 0;
    }
    const av::CodecPointer codec(av::allocated(av::avcodec_alloc_context3(decoder)));
    codec->err_recognition =
        AV_EF_EXPLODE | AV_EF_CRCCHECK | AV_EF_BITSTREAM | AV_EF_BUFFER | AV_EF_AGGRESSIVE;
    codec->max_pixels = max_pixels;
    if (av::avcodec_parameters_to_context(codec.get(), input->streams[0]->codecpar) < 0 ||
        av::avcodec_open2(codec.get(), decoder, nullptr) < 0) {
        return 0;
    }
    const av::PacketPointer packet(av::allocated(av::av_packet_alloc()));
    const av::FramePointer frame(av::allocated(av::av_frame_alloc()));
    std::int64_t count = 0;
    for (int status = AVERROR(EAGAIN); status == AVERROR(EAGAIN);) {
        throw_if_interrupted();
        av::av_packet_unref(packet.get());
        const bool has_ended = av::av_read_frame(input.get(), packet.get()) < 0;
        if ((packet->flags & AV_PKT_FLAG_CORRUPT) != 0 ||
            av::avcodec_send_packet(codec.get(), has_ended ? nullptr : packet.get()) < 0) {
            break;
        }
        while ((status = av::avcodec_receive_frame(codec.get(), frame.get())) >= 0 &&
               frame->decode_error_flags == 0) {
            ++count;
        }
    }
    return count;
}

} // namespace seedreel::release_1
