#include "formats/video/checksum.hpp"

#include "base/hash.hpp"

namespace seedreel {
namespace {

struct Scan {
    /// Of the tag's first occurrence in the file; -1 if it has none.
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

} // namespace

void fill_checksum(PendingFile& file) {
    if (const Scan found = scan(file.scratch_path(), blank_checksum); found.offset >= 0) {
        file.overwrite(found.offset, found.checksum);
    }
}

bool matches_checksum(const Path& path, const std::string& tag) {
    return tag.size() == std::string_view(blank_checksum).size() && scan(path, tag).checksum == tag;
}

} // namespace seedreel
