#include "base/error.hpp"
#include "formats/revision.hpp"
#include "formats/video/checksum.hpp"
#include "formats/video/libav.hpp"
#include "formats/video/release_1.hpp"
#include "formats/video/video_file.hpp"

namespace seedreel {
namespace {

using Input = av::ReaderPointer;

Input open_video(const Path& path) { return av::open_local_file(path, "mov,matroska", "video"); }

std::string tag_of(const Input& input, const char* key) {
    const AVDictionaryEntry* entry = av::av_dict_get(input->metadata, key, nullptr, 0);
    return entry != nullptr ? entry->value : "";
}

} // namespace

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
