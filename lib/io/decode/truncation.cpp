#include "io/decode/truncation.hpp"

#include "core/system/file.hpp"

#include <bit>

namespace seedreel {
namespace {

/// An MP4 file is a row of boxes, each with its length and then its type. One of them, the index, may come
/// last.
bool is_cut_mp4(FileBytes& file) {
    bool has_index = false;
    int boxes_left = 1 << 20;
    for (std::uint64_t at = 0, length = 8; at + 8 <= file.size() && length >= 8 && boxes_left-- > 0;
         at += length) {
        const std::string type = file.text(at + 4, 4);
        length = file.big_number(at, 4) == 1 ? file.big_number(at + 8, 8) : file.big_number(at, 4);
        if (length > file.size() - at && (type == "moov" || type == "moof" || type == "mdat")) {
            return true;
        }
        has_index = has_index || type == "moov" || type == "meta";
        length = std::min(length, file.size());
    }
    return !has_index;
}

/// A Matroska file is a header and a segment. Each has an id of four bytes, and then a length whose leading
/// zeros count its further bytes. A length of all ones is unknown.
bool is_cut_matroska(FileBytes& file) {
    std::uint64_t end = 0;
    for (int element = 0; element < 2 && end <= file.size(); ++element) {
        const auto first = static_cast<std::uint8_t>(file.big_number(end + 4, 1) | 1U);
        const auto bytes = static_cast<std::size_t>(std::countl_zero(first)) + 1;
        const std::uint64_t unknown = (std::uint64_t{1} << (7 * bytes)) - 1;
        const std::uint64_t length = file.big_number(end + 4, bytes) & unknown;
        end += 4 + bytes + (length == unknown ? 0 : length);
    }
    return end > file.size();
}

/// A program that writes to a pipe cannot know the length. It puts a huge or a round number there, perhaps
/// with the length of its header added.
bool is_placeholder(std::uint64_t length) {
    constexpr std::uint64_t longest_header = 128;
    constexpr std::uint64_t huge = 0x7f000000;
    const auto is_near = [length](std::uint64_t round) {
        return length + longest_header >= round && (length + longest_header) % round <= 2 * longest_header;
    };
    return length + longest_header >= huge || is_near(100'000'000) || is_near(std::uint64_t{1} << 28U);
}

/// A RIFF file is a row of chunks, each with its type and then its length.
bool lacks_wav_samples(FileBytes& file) {
    std::uint64_t at = 12;
    for (int chunks_left = 1000; file.text(at, 4) != "data" && at < file.size() && chunks_left > 0;
         --chunks_left) {
        at += 8 + (file.little_number(at + 4, 4) + 1) / 2 * 2;
    }
    return at + 8 + file.little_number(at + 4, 4) > file.size();
}

bool is_cut_riff(FileBytes& file) {
    const std::uint64_t declared = file.little_number(4, 4);
    if (is_placeholder(declared)) {
        return false;
    }
    // It leaves out the first eight bytes, except as some programs write WAV.
    return file.text(8, 4) == "WAVE" ? declared > file.size() && lacks_wav_samples(file)
                                     : declared + 8 > file.size();
}

} // namespace

bool is_streamed_aiff(const Path& path) {
    FileBytes file(path);
    return file.text(0, 4) == "FORM" && file.big_number(4, 4) > file.size() &&
           is_placeholder(file.big_number(4, 4));
}

bool is_cut_short(const Path& path) {
    FileBytes file(path);
    if (file.text(4, 4) == "ftyp") {
        return is_cut_mp4(file);
    }
    return file.text(0, 4) == "RIFF" ? is_cut_riff(file)
                                     : file.text(0, 4) == "\x1a\x45\xdf\xa3" && is_cut_matroska(file);
}

} // namespace seedreel
