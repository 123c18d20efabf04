#include "formats/audio/mp3_frames.hpp"

#include "system/file_bytes.hpp"
#include "system/interrupt.hpp"

#include <array>

namespace seedreel {
namespace {

/// The bytes of the Layer III frame at a place, or 0 if no header is there.
std::uint64_t mp3_frame_length(FileBytes& file, std::uint64_t at) {
    const std::uint64_t header = file.big_number(at, 4);
    const auto field = [header](unsigned shift, unsigned bits) {
        return header >> shift & ((1U << bits) - 1);
    };
    // 3 is MPEG-1, 2 is MPEG-2 with half its rates, and 0 is MPEG-2.5 with a quarter.
    const std::uint64_t version = field(19, 2);
    if (field(21, 11) != 0x7ff || version == 1 || field(17, 2) != 1 || field(10, 2) == 3) {
        return 0;
    }
    constexpr std::array<std::array<std::uint64_t, 16>, 2> kilobits{
        {{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0},
         {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0}}};
    constexpr std::array<std::uint64_t, 3> rates{44'100, 48'000, 32'000};
    const std::uint64_t bits = 1000 * kilobits[version == 3 ? 1 : 0][field(12, 4)];
    // The later versions' frames have half the samples.
    return bits == 0 ? 0 : (version == 0 ? 288 : 144) * bits / rates[field(10, 2)] + field(9, 1);
}

/// Any four bytes may look like a header, so a run counts only from three frames in a row, or up to the
/// file's end.
bool begins_frames(FileBytes& file, std::uint64_t at) {
    for (int count = 0; count < 3 && (count == 0 || at != file.size()); ++count) {
        const std::uint64_t length = mp3_frame_length(file, at);
        if (length == 0) {
            return false;
        }
        at += length;
    }
    return true;
}

/// The bytes of the ID3 tag at a place, or 0.
std::uint64_t id3_length(FileBytes& file, std::uint64_t at) {
    const std::string header = file.text(at, 10);
    if (header.starts_with("TAG")) {
        return 128;
    }
    if (!header.starts_with("ID3") || header[3] > 4 || (big_endian(header.substr(6)) & 0x80808080U) != 0) {
        return 0;
    }
    // Each byte of the length has seven bits.
    std::uint64_t length = 0;
    for (const char byte : header.substr(6)) {
        length = length << 7U | static_cast<unsigned char>(byte);
    }
    return header.size() + length;
}

/// An encoder begins a file with a frame that holds its length, and no sound.
bool is_info_frame(FileBytes& file, std::uint64_t at) {
    const std::string start = file.text(at + 4, 36);
    const std::string_view word =
        std::string_view(start).substr(std::min(start.find_first_not_of('\0'), start.size()));
    return word.starts_with("Info") || word.starts_with("Xing") || word.starts_with("VBRI");
}

} // namespace

Mp3Frames::Mp3Frames(const Path& path) {
    FileBytes file(path);
    for (std::uint64_t at = 0; at < file.size();) {
        const std::uint64_t gap_start = at;
        bool has_tag = false;
        while (at < file.size() && !begins_frames(file, at)) {
            throw_if_interrupted();
            const std::uint64_t tag = id3_length(file, at);
            has_tag = has_tag || tag > 0;
            at += std::max<std::uint64_t>(tag, 1);
        }
        if (at >= file.size()) {
            break;
        }
        if (stretches.empty()) {
            frame_length = mp3_frame_length(file, at);
            stretches.emplace_back();
        } else if (is_info_frame(file, at)) {
            at += mp3_frame_length(file, at);
            stretches.push_back({at, at});
        } else {
            longest_gap = std::max(longest_gap, has_tag ? 0 : at - gap_start);
            stretches.push_back({at, at});
        }
        for (std::uint64_t length = 0; (length = mp3_frame_length(file, at)) > 0;) {
            at += length;
        }
        stretches.back().end = std::min(at, file.size());
    }
}

} // namespace seedreel
