#include "core/error.hpp"
#include "core/interrupt.hpp"
#include "output/libav.hpp"
#include "output/video_file.hpp"

namespace seedreel {
namespace {

using Input = std::unique_ptr<AVFormatContext, av::Freer<av::avformat_close_input>>;

Input open_video(const Path& path) {
    // A missing library is the machine's fault, so it must not fail below as the file's.
    av::library(av::Part::format);
    // A file must not be able to send libav to a playlist or to the network.
    av::Options options;
    options.set("protocol_whitelist", "file");
    options.set("format_whitelist", "mov,matroska");
    AVFormatContext* format = nullptr;
    try {
        av::check(av::avformat_open_input(&format, av::url_of(path).c_str(), nullptr, options.pointer()),
                  "cannot read this video");
    } catch (const MachineError& error) {
        throw InputError(path.string(), error.what());
    }
    return Input(format);
}

} // namespace

bool looks_like_video(std::string_view head) {
    return head.starts_with("\x1a\x45\xdf\xa3") || (head.starts_with('\0') && head.find("ftyp") == 4);
}

VideoNotes read_video_notes(const Path& path) {
    const Input input = open_video(path);
    const auto note = [&](const char* key) {
        const AVDictionaryEntry* entry = av::av_dict_get(input->metadata, key, nullptr, 0);
        return entry != nullptr ? entry->value : "";
    };
    return {note("seedreel_recipe"), note("seedreel_encoding")};
}

std::int64_t count_video_packets(const Path& path) {
    const Input input = open_video(path);
    const av::PacketPointer packet(av::allocated(av::av_packet_alloc()));
    std::int64_t count = 0;
    while (av::av_read_frame(input.get(), packet.get()) >= 0) {
        throw_if_interrupted();
        count += (packet->flags & AV_PKT_FLAG_CORRUPT) == 0 ? 1 : 0;
        av::av_packet_unref(packet.get());
    }
    return count;
}

} // namespace seedreel
