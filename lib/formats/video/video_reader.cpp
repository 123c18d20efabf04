#include "base/error.hpp"
#include "formats/video/checksum.hpp"
#include "formats/video/libav.hpp"
#include "formats/video/video_file.hpp"
#include "system/interrupt.hpp"

namespace seedreel {
namespace {

using Input = av::ReaderPointer;

Input open_video(const Path& path) { return av::open_local_file(path, "mov,matroska", "video"); }

std::string tag_of(const Input& input, const char* key) {
    const AVDictionaryEntry* entry = av::av_dict_get(input->metadata, key, nullptr, 0);
    return entry != nullptr ? entry->value : "";
}

/// How many frames decode before the first sign of damage.
std::int64_t count_clean_frames(const Input& input) {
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

} // namespace

bool looks_like_video(std::string_view head) {
    return head.starts_with("\x1a\x45\xdf\xa3") || (head.starts_with('\0') && head.find("ftyp") == 4);
}

VideoMetadata read_video_metadata(const Path& path) {
    const Input input = open_video(path);
    return {tag_of(input, "seedreel_recipe"), tag_of(input, "seedreel_encoding")};
}

bool is_whole_video(const Path& path, std::int64_t frames) {
    const Input input = open_video(path);
    const std::string checksum = tag_of(input, checksum_key);
    return checksum.empty() ? count_clean_frames(input) == frames : matches_checksum(path, checksum);
}

} // namespace seedreel
