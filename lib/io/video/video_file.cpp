#include "io/video/video_file.hpp"

#include "core/base/error.hpp"
#include "core/base/hash.hpp"
#include "core/system/interrupt.hpp"
#include "io/decode/stream_decoder.hpp"
#include "io/encoder.hpp"
#include "io/video/libav.hpp"

namespace seedreel {
namespace {

struct Scan {
    /// The byte offset of the checksum tag's first occurrence in the file, or -1 if it does not occur.
    std::int64_t offset = -1;
    std::string checksum;
};

Scan scan(const Path& path, std::string_view tag) {
    constexpr std::size_t chunk = std::size_t{1} << 18U;
    InputFile file(path);
    Scan found;
    std::int64_t hashed = 0;
    // The end of each chunk is held back, in case the tag begins there.
    std::string held;
    const std::string hash = hash_stream([&] {
        std::string bytes = held + file.read(chunk);
        const std::size_t ready = bytes.size() - (bytes.size() < held.size() + chunk ? 0 : tag.size());
        if (const std::size_t at = found.offset < 0 ? bytes.find(tag) : std::string::npos;
            at != std::string::npos) {
            found.offset = hashed + static_cast<std::int64_t>(at);
            bytes.replace(at, tag.size(), blank_checksum);
        }
        held = bytes.substr(ready);
        bytes.resize(ready);
        hashed += std::ssize(bytes);
        return bytes;
    });
    found.checksum = "xxh3:" + hash;
    return found;
}

using Input = av::ReaderPointer;

Input open_video(const Path& path) { return av::open_local_file(path, "mov,matroska", "video"); }

std::string tag_of(const Input& input, const char* key) {
    const AVDictionaryEntry* entry = av::av_dict_get(input->metadata, key, nullptr, 0);
    return entry != nullptr ? entry->value : "";
}

} // namespace

void fill_checksum(PendingFile& file) {
    if (const Scan found = scan(file.scratch_path(), blank_checksum); found.offset >= 0) {
        file.overwrite(found.offset, found.checksum);
    }
}

bool matches_checksum(const Path& path, const std::string& tag) {
    return tag.size() == std::string_view(blank_checksum).size() && scan(path, tag).checksum == tag;
}

std::int64_t release_1::count_clean_frames(const Path& video) {
    const Input input = open_video(video);
    if (input->nb_streams != 1) {
        return 0;
    }
    const AVStream& stream = *input->streams[0];
    constexpr int checks = AV_EF_EXPLODE | AV_EF_CRCCHECK | AV_EF_BITSTREAM | AV_EF_BUFFER | AV_EF_AGGRESSIVE;
    StreamDecoder decoder;
    if (!decoder.open(stream, {av::avcodec_find_decoder(stream.codecpar->codec_id), checks})) {
        return 0;
    }
    const av::PacketPointer packet(av::allocated(av::av_packet_alloc()));
    std::int64_t count = 0;
    for (int status = AVERROR(EAGAIN); status == AVERROR(EAGAIN);) {
        throw_if_interrupted();
        av::av_packet_unref(packet.get());
        const bool has_ended = av::av_read_frame(input.get(), packet.get()) < 0;
        if ((packet->flags & AV_PKT_FLAG_CORRUPT) != 0 ||
            decoder.send(has_ended ? nullptr : packet.get()) < 0) {
            break;
        }
        while ((status = decoder.receive()) >= 0 && decoder.frame->decode_error_flags == 0) {
            ++count;
        }
    }
    return count;
}

bool looks_like_video(std::string_view head) {
    return head.starts_with("\x1a\x45\xdf\xa3") || (head.starts_with('\0') && head.find("ftyp") == 4);
}

VideoMetadata read_video_metadata(const Path& path) {
    const Input input = open_video(path);
    return {tag_of(input, "seedreel_recipe"), tag_of(input, "seedreel_encoding"),
            read_revision(tag_of(input, "seedreel_revision"))};
}

bool is_whole_video(const Path& path, std::int64_t frames) {
    const Input input = open_video(path);
    const std::string checksum = tag_of(input, checksum_key);
    return checksum.empty() ? release_1::count_clean_frames(path) == frames
                            : matches_checksum(path, checksum);
}

} // namespace seedreel
