#include "formats/artwork/webp.hpp"

#include "base/text.hpp"
#include "formats/jpeg/jpeg_reader.hpp"

#include <webp/demux.h>

#include <memory>

namespace seedreel {
namespace {

/// Empty if there is none.
std::string webp_chunk(const WebPDemuxer* file, const char* name) {
    WebPChunkIterator found{};
    const bool is_there = WebPDemuxGetChunk(file, name, 1, &found) != 0;
    std::string bytes(is_there ? as_text(std::span(found.chunk.bytes, found.chunk.size)) : "");
    WebPDemuxReleaseChunkIterator(&found);
    return bytes;
}

} // namespace

Picture decode_webp(std::string_view bytes) {
    const auto require = [](bool is_whole) {
        if (!is_whole) {
            throw InputError("this WebP is damaged or cut short");
        }
    };
    const WebPData data{reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
    Size size;
    require(WebPGetInfo(data.bytes, data.size, &size.width, &size.height) != 0);
    require_within_size_limits(size.width, size.height, "this WebP", "");

    // To this decoder, a still is an animation of one frame.
    const std::unique_ptr<WebPAnimDecoder, decltype(&WebPAnimDecoderDelete)> decoder(
        WebPAnimDecoderNew(&data, nullptr), WebPAnimDecoderDelete);
    WebPAnimInfo canvas{};
    std::uint8_t* pixels = nullptr;
    int time = 0;
    require(decoder && WebPAnimDecoderGetInfo(decoder.get(), &canvas) != 0 &&
            std::size_t{canvas.canvas_width} * canvas.canvas_height == size.area() &&
            WebPAnimDecoderGetNext(decoder.get(), &pixels, &time) != 0);
    const WebPDemuxer* file = WebPAnimDecoderGetDemuxer(decoder.get());
    // Some programs write the mark that Exif has in a JPEG, and some leave it out.
    const std::string exif = webp_chunk(file, "EXIF");
    const Orientation orientation =
        exif_orientation(exif.starts_with(exif_mark) ? exif : std::string(exif_mark) + exif);
    return {.image = turned(Image(ImageView(reinterpret_cast<const Color*>(pixels), size)), orientation),
            .profile = webp_chunk(file, "ICCP")};
}

} // namespace seedreel
