#include "io/image/heif.hpp"

#include "core/base/text.hpp"
#include "core/system/library.hpp"

#include <fmt/format.h>
#include <libheif/heif.h>

#include <memory>

namespace seedreel {
namespace {

/// Returns libheif, and loads it on first use. It is not linked, because it brings four video codecs with it.
const Library& libheif() {
    static const Library library = [] {
        try {
            const Library opened("libheif.so.1");
            // This loads the codecs, where they are plugins. A missing codec is reported when it is needed.
            opened.get<decltype(heif_init)>("heif_init")(nullptr);
            return opened;
        } catch (const MachineError& error) {
            throw MachineError(fmt::format("cannot load libheif, which HEIC and AVIF need: {}\n    {}",
                                           error.what(), library_advice(error.what(), "libheif1")));
        }
    }();
    return library;
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is a function's
#define SEEDREEL_HEIF(name) libheif().get<decltype(name)>(#name)

template <class Object> using HeifPointer = std::unique_ptr<Object, void (*)(Object*)>;

void check_heif(heif_error error) {
    if (error.code == heif_error_Ok) {
        return;
    }
    const std::string reason = printable(trimmed(error.message));
    if (error.code == heif_error_Plugin_loading_error || error.subcode == heif_suberror_Unsupported_codec) {
        throw MachineError(
            fmt::format("libheif has no decoder for this image: {}\n    install it with: apt install "
                        "libheif-plugin-libde265 libheif-plugin-dav1d",
                        reason));
    }
    const bool is_unsupported =
        error.code == heif_error_Unsupported_feature || error.code == heif_error_Unsupported_filetype;
    throw InputError(
        fmt::format("this HEIC or AVIF file {}: {}",
                    is_unsupported ? "has a feature that libheif lacks" : "is damaged or cut short", reason));
}

/// Converts libheif's interleaved RGBA to a Picture with straight alpha. A sample has one byte, or two with
/// the high byte first.
Picture picture_of(const heif_image* image, bool is_premultiplied) {
    constexpr heif_channel channel = heif_channel_interleaved;
    Picture picture{Image(Size{SEEDREEL_HEIF(heif_image_get_width)(image, channel),
                               SEEDREEL_HEIF(heif_image_get_height)(image, channel)})};
    const auto [width, height] = picture.image.size();
    const int bits = SEEDREEL_HEIF(heif_image_get_bits_per_pixel_range)(image, channel);
    const std::uint32_t highest = (1U << static_cast<unsigned>(bits)) - 1;
    int stride = 0;
    const std::uint8_t* plane = SEEDREEL_HEIF(heif_image_get_plane_readonly)(image, channel, &stride);
    auto* deep_sample =
        bits > 8
            ? picture.original.emplace<std::vector<std::uint16_t>>(4 * picture.image.size().area()).data()
            : nullptr;
    auto* level = reinterpret_cast<std::uint8_t*>(picture.image.pixels().data());
    for (int y = 0; y < height; ++y) {
        const std::uint8_t* row = plane + std::ptrdiff_t{y} * stride;
        const auto sample = [row, bits](std::ptrdiff_t index) {
            return bits > 8 ? row[2 * index] * 256U + row[2 * index + 1] : row[index];
        };
        for (int index = 0; index < 4 * width; ++index) {
            const std::uint32_t white =
                is_premultiplied && index % 4 < 3 ? std::max(sample(index / 4 * 4 + 3), 1U) : highest;
            const std::uint32_t deep = (std::min(sample(index), white) * UINT16_MAX + white / 2) / white;
            *level++ = static_cast<std::uint8_t>((deep + 128) / 257);
            if (deep_sample != nullptr) {
                *deep_sample++ = static_cast<std::uint16_t>(deep);
            }
        }
    }
    return picture;
}

HeifPointer<const heif_image> decode_heif_as(const heif_image_handle* handle, heif_colorspace model,
                                             heif_chroma layout) {
    heif_image* image = nullptr;
    check_heif(SEEDREEL_HEIF(heif_decode_image)(handle, &image, model, layout, nullptr));
    return {image, SEEDREEL_HEIF(heif_image_release)};
}

/// Returns the H.273 colour codes of the container, or else those of the codec, or null if neither has any.
HeifPointer<heif_color_profile_nclx> color_codes(const heif_image_handle* handle, const heif_image* image) {
    heif_color_profile_nclx* codes = nullptr;
    const bool is_found =
        SEEDREEL_HEIF(heif_image_handle_get_nclx_color_profile)(handle, &codes).code == heif_error_Ok ||
        SEEDREEL_HEIF(heif_image_get_nclx_color_profile)(image, &codes).code == heif_error_Ok;
    return {is_found ? codes : nullptr, SEEDREEL_HEIF(heif_nclx_color_profile_free)};
}

/// Expands a monochrome picture from limited to full range, and leaves any other picture alone. libheif
/// copies monochrome to RGB unchanged, even if it is in limited range.
void expand_limited_grey(const heif_image_handle* handle, Picture& picture) {
    const std::span<Color> pixels = picture.image.pixels();
    if (!std::ranges::all_of(pixels, [](Color pixel) { return pixel.r == pixel.g && pixel.g == pixel.b; })) {
        return;
    }
    const auto stored = decode_heif_as(handle, heif_colorspace_undefined, heif_chroma_undefined);
    if (SEEDREEL_HEIF(heif_image_get_chroma_format)(stored.get()) != heif_chroma_monochrome) {
        return;
    }
    const int bits = SEEDREEL_HEIF(heif_image_get_bits_per_pixel_range)(stored.get(), heif_channel_Y);
    int stride = 0;
    const std::uint8_t* plane =
        SEEDREEL_HEIF(heif_image_get_plane_readonly)(stored.get(), heif_channel_Y, &stride);
    const auto width = static_cast<std::size_t>(picture.image.size().width);
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        const std::uint8_t* row = plane + i / width * static_cast<std::size_t>(stride);
        const double luma =
            bits > 8 ? reinterpret_cast<const std::uint16_t*>(row)[i % width] : row[i % width];
        const double level = saturate((std::ldexp(luma, 8 - bits) - 16) / 219);
        pixels[i].r = pixels[i].g = pixels[i].b = static_cast<std::uint8_t>(round_to_int(level * UINT8_MAX));
        if (auto* deep = std::get_if<std::vector<std::uint16_t>>(&picture.original)) {
            std::fill_n(&(*deep)[4 * i], 3, static_cast<std::uint16_t>(round_to_int(level * UINT16_MAX)));
        }
    }
}

} // namespace

bool looks_like_heif(std::string_view head) {
    constexpr std::array brands{"heic", "heix", "heim", "heis", "hevc",
                                "hevx", "mif1", "msf1", "avif", "avis"};
    return head.size() >= 12 && head.substr(4, 4) == "ftyp" &&
           std::ranges::count(brands, head.substr(8, 4)) > 0;
}

Picture decode_heif(std::string_view bytes, int longest_side) {
    const HeifPointer<heif_context> file(SEEDREEL_HEIF(heif_context_alloc)(),
                                         SEEDREEL_HEIF(heif_context_free));
    check_heif(SEEDREEL_HEIF(heif_context_read_from_memory_without_copy)(file.get(), bytes.data(),
                                                                         bytes.size(), nullptr));
    heif_image_handle* handle = nullptr;
    check_heif(SEEDREEL_HEIF(heif_context_get_primary_image_handle)(file.get(), &handle));
    const HeifPointer<const heif_image_handle> handle_owner(handle, SEEDREEL_HEIF(heif_image_handle_release));
    require_within_size_limits(SEEDREEL_HEIF(heif_image_handle_get_width)(handle),
                               SEEDREEL_HEIF(heif_image_handle_get_height)(handle), "this image",
                               longest_side);

    const bool is_deep = SEEDREEL_HEIF(heif_image_handle_get_luma_bits_per_pixel)(handle) > 8;
    const auto image =
        decode_heif_as(handle, heif_colorspace_RGB,
                       is_deep ? heif_chroma_interleaved_RRGGBBAA_BE : heif_chroma_interleaved_RGBA);
    Picture picture =
        picture_of(image.get(), SEEDREEL_HEIF(heif_image_handle_is_premultiplied_alpha)(handle) != 0);
    const auto codes = color_codes(handle, image.get());
    if (codes && codes->full_range_flag == 0) {
        expand_limited_grey(handle, picture);
    }
    // In HEIF, an ICC profile takes precedence over the codes.
    picture.profile.resize(SEEDREEL_HEIF(heif_image_handle_get_raw_color_profile_size)(handle));
    if (!picture.profile.empty()) {
        check_heif(SEEDREEL_HEIF(heif_image_handle_get_raw_color_profile)(handle, picture.profile.data()));
    } else if (codes) {
        picture.color_space = ColorSpace::from_codes(codes->color_primaries, codes->transfer_characteristics);
    }
    return picture;
}

#undef SEEDREEL_HEIF

} // namespace seedreel
