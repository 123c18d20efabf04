#include "io/image/gif_and_webp.hpp"

#include "core/base/text.hpp"
#include "io/image/jpeg.hpp"

#include <array>
#include <gif_lib.h>
#include <memory>
#include <webp/demux.h>

namespace seedreel {
namespace {

void require_whole_gif(bool is_whole) {
    if (!is_whole) {
        throw InputError("this GIF is damaged or cut short");
    }
}

/// giflib's callback for input. The user data is the string_view of the bytes that are still unread.
int read_gif_bytes(GifFileType* file, GifByteType* target, int count) {
    auto& rest = *static_cast<std::string_view*>(file->UserData);
    const std::size_t taken = rest.copy(reinterpret_cast<char*>(target), static_cast<std::size_t>(count));
    rest.remove_prefix(taken);
    return static_cast<int>(taken);
}

/// Reads up to the first frame's pixels, and returns that frame's transparent palette index, if it has one.
int seek_first_frame(GifFileType* file) {
    GraphicsControlBlock control{};
    control.TransparentColor = NO_TRANSPARENT_COLOR;
    GifRecordType record = UNDEFINED_RECORD_TYPE;
    while (DGifGetRecordType(file, &record) == GIF_OK && record == EXTENSION_RECORD_TYPE) {
        int code = 0;
        GifByteType* block = nullptr;
        require_whole_gif(DGifGetExtension(file, &code, &block) == GIF_OK);
        if (code == GRAPHICS_EXT_FUNC_CODE && block != nullptr) {
            DGifExtensionToGCB(block[0], block + 1, &control);
        }
        while (block != nullptr) {
            require_whole_gif(DGifGetExtensionNext(file, &block) == GIF_OK);
        }
    }
    require_whole_gif(record == IMAGE_DESC_RECORD_TYPE && DGifGetImageDesc(file) == GIF_OK);
    return control.TransparentColor;
}

/// Returns the row numbers of a GIF frame in the order in which they are stored, allowing for interlacing.
std::vector<int> stored_rows(const GifImageDesc& frame) {
    // Each pass is a first row and a step.
    using Passes = std::vector<std::pair<int, int>>;
    std::vector<int> rows;
    for (const auto& [first, step] :
         frame.Interlace ? Passes{{0, 8}, {4, 8}, {2, 4}, {1, 2}} : Passes{{0, 1}}) {
        for (int y = first; y < frame.Height; y += step) {
            rows.push_back(y);
        }
    }
    return rows;
}

} // namespace

Picture decode_gif(std::string_view bytes, int longest_side) {
    const auto close_file = [](GifFileType* file) { DGifCloseFile(file, nullptr); };
    const std::unique_ptr<GifFileType, decltype(close_file)> file(DGifOpen(&bytes, read_gif_bytes, nullptr));
    require_whole_gif(file != nullptr);
    const int clear_index = seek_first_frame(file.get());
    const GifImageDesc& frame = file->Image;
    const ColorMapObject* colors = frame.ColorMap != nullptr ? frame.ColorMap : file->SColorMap;
    require_whole_gif(colors != nullptr && frame.Width > 0 && frame.Height > 0);
    std::array<Color, 256> palette{};
    for (int index = 0; index < colors->ColorCount; ++index) {
        const GifColorType color = colors->Colors[index];
        palette[static_cast<std::size_t>(index)] =
            index == clear_index ? transparent : Color{color.Red, color.Green, color.Blue, 255};
    }

    // Browsers enlarge a canvas that is too small for the first frame.
    const Size size{std::max(file->SWidth, frame.Left + frame.Width),
                    std::max(file->SHeight, frame.Top + frame.Height)};
    require_within_size_limits(size.width, size.height, "this GIF", longest_side);
    Picture picture{Image(size)};
    std::vector<GifPixelType> indices(static_cast<std::size_t>(frame.Width));
    for (const int y : stored_rows(frame)) {
        require_whole_gif(DGifGetLine(file.get(), indices.data(), frame.Width) == GIF_OK);
        std::ranges::transform(indices, picture.image.at(frame.Left, frame.Top + y),
                               [&palette](GifPixelType index) { return palette[index]; });
    }
    return picture;
}

namespace {

/// Returns the data of the WebP chunk with this name, or an empty string if the file has none.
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
