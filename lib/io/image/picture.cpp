#include "io/image/picture.hpp"

#include "io/decode/video_reader.hpp"
#include "io/image/exr.hpp"
#include "io/image/gif_and_webp.hpp"
#include "io/image/heif.hpp"
#include "io/image/jpeg.hpp"
#include "io/image/png_reader.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

/// This many bytes are enough to tell the formats apart.
constexpr std::size_t signature_bytes = 64;
/// The largest image fits in this many bytes as four floats a pixel, with room for headers.
constexpr std::size_t most_image_bytes = 17 * max_pixels;

using ImageDecoder = Picture (*)(std::string_view bytes, int longest_side);

/// Returns the decoder for a file that begins with the bytes `head`. Returns null for an unknown format, and
/// for a PNG, which is decoded while it is read.
ImageDecoder find_decoder(std::string_view head) {
    constexpr std::array<std::pair<bool (*)(std::string_view), ImageDecoder>, 5> decoders{{
        {looks_like_jpeg, decode_jpeg},
        {looks_like_webp, decode_webp},
        {looks_like_gif, decode_gif},
        {looks_like_heif, decode_heif},
        {looks_like_exr, decode_exr},
    }};
    const auto* found = std::ranges::find_if(decoders, [head](const auto& row) { return row.first(head); });
    return found != decoders.end() ? found->second : nullptr;
}

/// Decodes an image whose first bytes are `head`, and whose rest is in `file`. `file` is null if `head` is
/// the whole image. An unknown format goes to the PNG reader, whose errors explain the usual ways in which a
/// PNG gets corrupted.
Picture decode_stream(InputFile* file, std::string head, int longest_side) {
    const ImageDecoder decoder = find_decoder(head);
    if (decoder == nullptr) {
        return read_png(file, std::move(head), longest_side);
    }
    head += file != nullptr ? file->read(most_image_bytes) : "";
    return decoder(head, longest_side);
}

} // namespace

void Picture::turn(Orientation by) {
    if (by == Orientation()) {
        return;
    }
    if (auto* deep = std::get_if<std::vector<std::uint16_t>>(&original)) {
        using DeepPixel = std::array<std::uint16_t, 4>;
        std::vector<std::uint16_t> stored = *deep;
        const ImageSpan upright(reinterpret_cast<DeepPixel*>(deep->data()), by.of(image.size()));
        by.turn(ImageSpan(reinterpret_cast<DeepPixel*>(stored.data()), image.size()), image.size(), upright);
    }
    image = turned(std::move(image), by);
    orientation = orientation.then(by);
}

bool looks_like_picture(std::string_view head) { return looks_like_png(head) || looks_like_jpeg(head); }

bool looks_like_image(std::string_view head) { return looks_like_png(head) || find_decoder(head) != nullptr; }

Picture read_image(const Path& path) {
    return located(path.string(), [&] {
        InputFile file(path);
        std::string head = file.read(signature_bytes);
        const bool needs_libav =
            !head.empty() && !looks_like_image(head) && is_picture_name(path) && extension_of(path) != "png";
        return needs_libav ? read_still_with_libav(path)
                           : decode_stream(&file, std::move(head), max_compared_side);
    });
}

Picture decode_image(std::string bytes, int longest_side) {
    if (bytes.empty()) {
        throw InputError("this file is empty");
    }
    return decode_stream(nullptr, std::move(bytes), longest_side);
}

FrameMetadata read_frame_metadata(InputFile& file, std::string head, const std::string& name) {
    return located(name, [&] {
        head += file.read(signature_bytes);
        return looks_like_exr(head) ? read_exr_metadata(head + file.read(most_image_bytes))
                                    : decode_stream(&file, std::move(head), max_side).metadata;
    });
}

FrameMetadata read_frame_metadata(const Path& path) {
    InputFile file(path);
    return read_frame_metadata(file, {}, path.string());
}

void require_within_size_limits(std::int64_t width, std::int64_t height, std::string_view what,
                                int longest_side) {
    if (std::max(width, height) > longest_side || width * height > std::int64_t{max_pixels}) {
        throw InputError(fmt::format("{} is {}x{}, past the limit of {} pixels a side and {} in all", what,
                                     width, height, longest_side, max_pixels));
    }
}

} // namespace seedreel
