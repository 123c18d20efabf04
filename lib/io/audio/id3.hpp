#pragma once

#include "core/base/text.hpp"
#include "core/system/file.hpp"

namespace seedreel {

/// Returns the length in bytes of the ID3 tag at the offset `at`, or 0 if no tag is there.
inline std::uint64_t id3_length(FileBytes& file, std::uint64_t at) {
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

} // namespace seedreel
