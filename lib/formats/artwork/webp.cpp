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

Picture decode_webp(std::string_view bytes, int longest_side) {
    const auto require = [](bool is_whole) {
        if (!is_whole) {
            throw InputError("this WebP is damaged or cut short");
        }
    };
    const WebPData data{reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
    Size size;
    require(WebPGetInfo(data.bytes, data.size, &size.width, &size.height) != 0);
    require_within_size_limits(size.width, size.height, "this WebP", longest_side);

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
    Picture picture{.image = Image(ImageView(reinterpret_cast<const Color*>(pixels), size)),
                    .profile = webp_chunk(file, "ICCP")};
    picture.turn(exif_orientation(webp_chunk(file, "EXIF")));
    return picture;
}

} // namespace seedreel
