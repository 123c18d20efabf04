#include "formats/picture.hpp"

#include "formats/exr/exr.hpp"
#include "formats/jpeg/jpeg_reader.hpp"
#include "formats/png/png_reader.hpp"

#include <fmt/format.h>

namespace seedreel {

bool looks_like_picture(std::string_view head) { return looks_like_png(head) || looks_like_jpeg(head); }

Picture read_picture(InputFile& file, std::string head, const std::string& name) {
    constexpr std::size_t longest_jpeg = 4 * max_pixels;
    head += file.read(4);
    return looks_like_jpeg(head) ? decode_jpeg(head + file.read(longest_jpeg), name)
                                 : read_png(&file, std::move(head), name);
}

Picture read_picture(const Path& path) {
    InputFile file(path);
    return read_picture(file, {}, path.string());
}

Picture decode_picture(std::string bytes, const std::string& name) {
    if (!looks_like_picture(bytes)) {
        throw InputError(name, bytes.empty() ? "this file is empty" : "this is neither a PNG nor a JPEG");
    }
    return looks_like_jpeg(bytes) ? decode_jpeg(bytes, name) : read_png(nullptr, std::move(bytes), name);
}

FrameMetadata read_frame_metadata(InputFile& file, std::string head, const std::string& name) {
    constexpr std::size_t longest_exr = 13 * max_pixels;
    head += file.read(4);
    return looks_like_exr(head) ? read_exr_metadata(head + file.read(longest_exr), name)
                                : read_picture(file, std::move(head), name).metadata;
}

FrameMetadata read_frame_metadata(const Path& path) {
    InputFile file(path);
    return read_frame_metadata(file, {}, path.string());
}

void require_within_size_limits(std::int64_t width, std::int64_t height, std::string_view what,
                                const std::string& name) {
    if (std::max(width, height) > max_side || width * height > std::int64_t{max_pixels}) {
        throw InputError(name, fmt::format("{} is {}x{}, past the limit of {} pixels a side and {} in all",
                                           what, width, height, max_side, max_pixels));
    }
}

} // namespace seedreel
