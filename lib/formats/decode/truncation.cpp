#include "formats/decode/truncation.hpp"

#include "base/text.hpp"

#include <bit>
#include <fstream>

namespace seedreel {
namespace {

class FileBytes {
public:
    explicit FileBytes(const Path& path) : file_(path, std::ios::binary) {
        std::error_code error;
        size = std::filesystem::file_size(path, error);
    }

    /// Zeros past the end.
    std::string text(std::uint64_t at, std::size_t count) {
        std::string bytes(count, '\0');
        file_.clear();
        file_.seekg(static_cast<std::streamoff>(at)).read(bytes.data(), std::ssize(bytes));
        return bytes;
    }

    std::uint64_t number(std::uint64_t at, std::size_t count) { return big_endian(text(at, count)); }

    std::uint64_t size = 0;

private:
    std::ifstream file_;
};

/// An MP4 file is a row of boxes, each with its length and then its type. One of them, the index, may come
/// last.
bool is_cut_mp4(FileBytes& file) {
    bool has_index = false;
    int boxes_left = 1 << 20;
    for (std::uint64_t at = 0, length = 8; at + 8 <= file.size && length >= 8 && boxes_left-- > 0;
         at += length) {
        const std::string type = file.text(at + 4, 4);
        length = file.number(at, 4) == 1 ? file.number(at + 8, 8) : file.number(at, 4);
        if (length > file.size - at && (type == "moov" || type == "moof" || type == "mdat")) {
            return true;
        }
        has_index = has_index || type == "moov" || type == "meta";
        length = std::min(length, file.size);
    }
    return !has_index;
}

/// A Matroska file is a header and a segment. Each has an id of four bytes, and then a length whose leading
/// zeros count its further bytes. A length of all ones is unknown.
bool is_cut_matroska(FileBytes& file) {
    std::uint64_t end = 0;
    for (int element = 0; element < 2 && end <= file.size; ++element) {
        const auto first = static_cast<std::uint8_t>(file.number(end + 4, 1) | 1U);
        const auto bytes = static_cast<std::size_t>(std::countl_zero(first)) + 1;
        const std::uint64_t unknown = (std::uint64_t{1} << (7 * bytes)) - 1;
        const std::uint64_t length = file.number(end + 4, bytes) & unknown;
        end += 4 + bytes + (length == unknown ? 0 : length);
    }
    return end > file.size;
}

bool is_cut_riff(FileBytes& file) {
    std::uint32_t declared = 0;
    file.text(4, 4).copy(reinterpret_cast<char*>(&declared), sizeof declared);
    // A program that writes to a pipe puts a huge number there.
    constexpr std::uint32_t unknown = 0x7fff0000;
    // It leaves out the first eight bytes, except as some programs write WAV.
    return declared < unknown && declared + (file.text(8, 4) == "WAVE" ? 0 : 8) > file.size;
}

} // namespace

bool is_cut_short(const Path& path) {
    FileBytes file(path);
    if (file.text(4, 4) == "ftyp") {
        return is_cut_mp4(file);
    }
    return file.text(0, 4) == "RIFF" ? is_cut_riff(file)
                                     : file.text(0, 4) == "\x1a\x45\xdf\xa3" && is_cut_matroska(file);
}

} // namespace seedreel
