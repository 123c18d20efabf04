#include "formats/exr/exr.hpp"

#include "base/error.hpp"

#include <map>
#include <utility>

namespace seedreel {
namespace {

/// Reads a file's little-endian numbers and its names, in turn.
struct ExrCursor {
    std::string_view rest;

    std::string_view take(std::size_t count) {
        if (count > rest.size()) {
            throw InputError("this EXR file is damaged or cut short");
        }
        return std::exchange(rest, rest.substr(count)).substr(0, count);
    }
    template <class Number> Number number() {
        Number value = 0;
        take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
        return value;
    }
    std::string_view name() {
        const std::string_view text = take(rest.find('\0'));
        take(1);
        return text;
    }
};

/// The width and the height of a box of pixels, held within what an int can count.
Size exr_window(ExrCursor box) {
    const std::array<std::int64_t, 4> edges{box.number<std::int32_t>(), box.number<std::int32_t>(),
                                            box.number<std::int32_t>(), box.number<std::int32_t>()};
    const auto side = [](std::int64_t count) {
        return static_cast<int>(std::clamp<std::int64_t>(count, 1, 1 << 30));
    };
    return {side(edges[2] - edges[0] + 1), side(edges[3] - edges[1] + 1)};
}

} // namespace

ExrLayout examine_exr(std::string_view bytes) {
    ExrCursor file{bytes};
    file.take(4);
    const auto flags = file.number<std::uint32_t>();
    if ((flags & 0x1800U) != 0) {
        throw InputError("this EXR file is deep or has several parts; save it as one plain picture");
    }
    std::map<std::string_view, std::string_view> header;
    for (std::string_view key; !(key = file.name()).empty();) {
        file.name();
        header[key] = file.take(file.number<std::uint32_t>());
    }
    // The offsets of the chunks follow, up to the first chunk. Each has its place and its length before its
    // data.
    const std::size_t place_bytes = (flags & 0x200U) != 0 ? 16 : 4;
    for (std::size_t first_chunk = bytes.size(); bytes.size() - file.rest.size() < first_chunk;) {
        const auto offset = file.number<std::uint64_t>();
        ExrCursor chunk{bytes};
        chunk.take(offset > 0 ? offset : SIZE_MAX);
        chunk.take(place_bytes);
        chunk.take(chunk.number<std::uint32_t>());
        first_chunk = std::min<std::size_t>(first_chunk, offset);
    }
    const auto compression = ExrCursor{header["compression"]}.number<std::uint8_t>();
    return {exr_window({header["displayWindow"]}), compression == 8 || compression == 9};
}

} // namespace seedreel
