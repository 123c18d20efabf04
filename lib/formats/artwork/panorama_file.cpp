#include "formats/artwork/panorama_file.hpp"

#include "base/error.hpp"
#include "formats/exr/exr.hpp"
#include "formats/video/libav.hpp"

#include <ImfCRgbaFile.h>
#include <fmt/format.h>

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_HDR
#define STBI_NO_STDIO
#include <stb/stb_image.h>

namespace seedreel {
namespace {

constexpr Size largest_panorama{8192, 4096};

void require_at_most_8k(std::int64_t width, std::int64_t height) {
    if (width > largest_panorama.width || height > largest_panorama.height) {
        throw InputError(fmt::format(
            "this panorama is {}x{}, past the limit of {}x{}; download a smaller one, since 2K is enough",
            width, height, largest_panorama.width, largest_panorama.height));
    }
}

/// Feeds stb_image, which takes the end of a file for zeros, and on those may never finish.
struct RadianceFeed {
    std::string_view rest;
    bool has_run_out = false;

    static int read(void* user, char* target, int count) {
        auto& feed = *static_cast<RadianceFeed*>(user);
        if (feed.rest.empty()) {
            feed.has_run_out = true;
            // In a header this ends the line, and among the pixels it is a short run.
            std::fill_n(target, count, '\n');
            return count;
        }
        const std::size_t taken = feed.rest.copy(target, static_cast<std::size_t>(count));
        feed.rest.remove_prefix(taken);
        return static_cast<int>(taken);
    }
};

Panorama decode_radiance(std::string_view bytes) {
    constexpr stbi_io_callbacks callbacks{RadianceFeed::read, [](void*, int) {}, [](void*) { return 0; }};
    Size size;
    RadianceFeed feed{bytes};
    if (stbi_info_from_callbacks(&callbacks, &feed, &size.width, &size.height, nullptr) == 0 ||
        size.short_side() < 1) {
        throw InputError("this Radiance file is damaged, or is not in RGBE with its top row first");
    }
    require_at_most_8k(size.width, size.height);
    feed = {bytes};
    const std::unique_ptr<float, decltype(&stbi_image_free)> values(
        stbi_loadf_from_callbacks(&callbacks, &feed, &size.width, &size.height, nullptr, 3), stbi_image_free);
    if (!values || feed.has_run_out) {
        throw InputError("this Radiance file is damaged or cut short");
    }
    const ImageSpan pixels(reinterpret_cast<const Float3*>(values.get()), size);
    return {size, [pixels](int x, int y) { return *pixels.at(x, y); }};
}

float from_half(std::uint32_t bits) {
    const float size = std::bit_cast<float>((bits & 0x7fffU) << 13U) * 0x1p112F;
    return (bits & 0x8000U) != 0 ? -size : size;
}

/// FFmpeg 5.1 gets DWA's values wrong, so OpenEXR's own library reads that. Its C interface gives half
/// floats, which is all that DWA keeps, but would clip the sun in any other file.
Panorama read_dwa(const Path& path) {
    const std::unique_ptr<ImfInputFile, decltype(&ImfCloseInputFile)> file(ImfOpenInputFile(path.c_str()),
                                                                           ImfCloseInputFile);
    const auto require = [](bool holds) {
        if (!holds) {
            throw InputError("this EXR file is damaged, or is cropped");
        }
    };
    require(file != nullptr);
    Rect window;
    ImfHeaderDataWindow(ImfInputHeader(file.get()), &window.left, &window.top, &window.right, &window.bottom);
    require(window.left == 0 && window.top == 0);
    const Size size{window.right + 1, window.bottom + 1};
    require_at_most_8k(size.width, size.height);
    ImageOf<ImfRgba> pixels(size);
    require(ImfInputSetFrameBuffer(file.get(), pixels.at(0, 0), 1, static_cast<std::size_t>(size.width)) !=
                0 &&
            ImfInputReadPixels(file.get(), 0, window.bottom) != 0);
    return {size, [&pixels](int x, int y) {
                const ImfRgba own = *pixels.at(x, y);
                return Float3{from_half(own.r), from_half(own.g), from_half(own.b)};
            }};
}

Panorama decode_openexr(std::string_view bytes) {
    const AVCodec* codec = av::avcodec_find_decoder(AV_CODEC_ID_EXR);
    const av::CodecPointer decoder(av::allocated(av::avcodec_alloc_context3(codec)));
    decoder->max_pixels = 2 * static_cast<std::int64_t>(largest_panorama.area());
    av::check(av::avcodec_open2(decoder.get(), codec, nullptr), "FFmpeg cannot read EXR files");
    const av::PacketPointer packet(av::allocated(av::av_packet_alloc()));
    av::check(av::av_new_packet(packet.get(), static_cast<int>(bytes.size())), "cannot read the panorama");
    std::ranges::copy(bytes, packet->data);
    const av::FramePointer frame(av::allocated(av::av_frame_alloc()));
    if (av::avcodec_send_packet(decoder.get(), packet.get()) < 0 ||
        av::avcodec_receive_frame(decoder.get(), frame.get()) < 0) {
        throw InputError("this EXR file is damaged or cut short, or has no R, G and B channels");
    }
    const AVPixFmtDescriptor& format = *av::av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame->format));
    if ((format.flags & AV_PIX_FMT_FLAG_FLOAT) == 0) {
        throw InputError("this EXR file holds integers, and not light; save it with half or full floats");
    }
    const auto value = [&](int channel, int x, int y) {
        const AVComponentDescriptor& own = format.comp[format.nb_components >= 3 ? channel : 0];
        const std::uint8_t* place = frame->data[own.plane] + std::ptrdiff_t{y} * frame->linesize[own.plane] +
                                    own.offset + std::ptrdiff_t{x} * own.step;
        // Later versions of FFmpeg leave half floats as they are.
        return own.depth == 16 ? from_half(*reinterpret_cast<const std::uint16_t*>(place))
                               : *reinterpret_cast<const float*>(place);
    };
    return {{frame->width, frame->height},
            [&](int x, int y) { return Float3{value(0, x, y), value(1, x, y), value(2, x, y)}; }};
}

} // namespace

Panorama read_panorama(const Path& path) {
    const std::string bytes = InputFile(path).read(most_panorama_bytes);
    if (bytes.starts_with("#?")) {
        return decode_radiance(bytes);
    }
    if (!looks_like_exr(bytes)) {
        throw InputError(
            "this is neither an EXR nor a Radiance HDR file; a panorama must hold light above white");
    }
    const ExrLayout layout = examine_exr(bytes);
    require_at_most_8k(layout.size.width, layout.size.height);
    return layout.is_dwa ? read_dwa(path) : decode_openexr(bytes);
}

} // namespace seedreel
