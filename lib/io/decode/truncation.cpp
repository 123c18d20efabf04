#include "io/decode/truncation.hpp"

#include "core/system/file.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace seedreel {
namespace {

/// Whether an MP4 file ends inside its index or its media data, or has no index. The file is a series of
/// boxes, each of which begins with its length and its type. The index may be the last box.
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

/// An id or a length in a Matroska file. The leading zeros of its first byte count its further bytes.
struct EbmlNumber {
    /// The number's bytes, with the bit that marks its width. Ids are compared in this form.
    std::uint64_t stored;
    /// The bits that hold the value. A length with all of them set means that the length is unknown.
    std::uint64_t mask;

    [[nodiscard]] std::uint64_t value() const { return stored & mask; }
};

/// Reads the Matroska id or length at the byte offset `at`, and moves `at` past it.
EbmlNumber take_ebml_number(FileBytes& file, std::uint64_t& at) {
    const auto first = static_cast<std::uint8_t>(file.big_number(at, 1) | 1U);
    const auto bytes = static_cast<std::size_t>(std::countl_zero(first)) + 1;
    return {file.big_number(std::exchange(at, at + bytes), bytes), (std::uint64_t{1} << (7 * bytes)) - 1};
}

/// Whether a Matroska file is shorter than its two top elements, the header and the segment, say. Each of
/// them begins with an id of four bytes and a length.
bool is_cut_matroska(FileBytes& file) {
    std::uint64_t end = 0;
    for (int element = 0; element < 2 && end <= file.size(); ++element) {
        end += 4;
        const EbmlNumber length = take_ebml_number(file, end);
        end += length.value() == length.mask ? 0 : length.value();
    }
    return end > file.size();
}

/// Whether a length in a header is only a placeholder. A program that writes to a pipe cannot know the
/// length, so it stores a huge or a round number, perhaps with the length of its header added.
bool is_placeholder(std::uint64_t length) {
    constexpr std::uint64_t longest_header = 128;
    constexpr std::uint64_t huge = 0x7f000000;
    const auto is_near = [length](std::uint64_t round) {
        return length + longest_header >= round && (length + longest_header) % round <= 2 * longest_header;
    };
    return length + longest_header >= huge || is_near(100'000'000) || is_near(std::uint64_t{1} << 28U);
}

/// Whether a WAV file ends before its chunk of samples does. The file is a series of chunks, each of which
/// begins with its type and its length.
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
    // The declared length leaves out the file's first eight bytes, but some programs count them in a WAV
    // file.
    return file.text(8, 4) == "WAVE" ? declared > file.size() && lacks_wav_samples(file)
                                     : declared + 8 > file.size();
}

} // namespace

bool is_streamed_aiff(const Path& path) {
    FileBytes file(path);
    return file.text(0, 4) == "FORM" && file.big_number(4, 4) > file.size() &&
           is_placeholder(file.big_number(4, 4));
}

Rect matroska_crop(const Path& path) {
    // Each element is an id, a length and its contents.
    constexpr std::uint64_t video = 0xe0;
    constexpr std::array<std::uint64_t, 4> way_in{0x18538067, 0x1654ae6b, 0xae, video};
    constexpr std::uint64_t cluster = 0x1f43b675;
    constexpr std::array<std::pair<std::uint64_t, int Rect::*>, 4> sides{
        {{0x54aa, &Rect::bottom}, {0x54bb, &Rect::top}, {0x54cc, &Rect::left}, {0x54dd, &Rect::right}}};
    FileBytes file(path);
    std::uint64_t at = 0;
    Rect crop;
    std::uint64_t end = file.text(0, 4) == "\x1a\x45\xdf\xa3" ? file.size() : 0;
    for (int elements_left = 1000; at < end && elements_left > 0; --elements_left) {
        const std::uint64_t id = take_ebml_number(file, at).stored;
        const std::uint64_t length = take_ebml_number(file, at).value();
        end = id == video ? at + length : (id == cluster ? 0 : end);
        for (const auto& [side_id, side] : sides) {
            if (id == side_id && length <= 8) {
                crop.*side = static_cast<int>(std::min<std::uint64_t>(file.big_number(at, length), max_side));
            }
        }
        at += std::ranges::count(way_in, id) > 0 ? 0 : length;
    }
    return crop;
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
