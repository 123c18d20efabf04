#include "io/image/image_file.hpp"

#include "core/image/srgb.hpp"
#include "io/image/exr.hpp"
#include "io/image/gif_and_webp.hpp"
#include "io/image/png_reader.hpp"
#include "io/image/svg.hpp"

#include <lcms2.h>
#include <memory>

namespace seedreel {
namespace {

using IccProfile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;

/// A Little CMS transform from an ICC profile's colours, in a given pixel layout, to 8-bit sRGB. It leaves
/// the alpha of the destination pixels unchanged.
class IccTransform {
public:
    IccTransform(const IccProfile& from, cmsUInt32Number layout, cmsUInt32Number flags = 0)
        : transform_(cmsCreateTransform(from.get(), layout,
                                        IccProfile(cmsCreate_sRGBProfile(), cmsCloseProfile).get(),
                                        TYPE_RGBA_8, INTENT_RELATIVE_COLORIMETRIC, flags),
                     cmsDeleteTransform) {}

    void apply(const void* source, std::span<Color> result) const {
        if (transform_) {
            cmsDoTransform(transform_.get(), source, result.data(),
                           static_cast<cmsUInt32Number>(result.size()));
        }
    }

private:
    std::unique_ptr<void, decltype(&cmsDeleteTransform)> transform_;
};

/// Whether an ICC profile is sRGB in effect, judged by converting a grid of colours. sRGB has many profiles,
/// which differ in how they round its curve and its primaries.
bool is_srgb(const IccProfile& profile, cmsUInt32Number layout, bool is_grey) {
    std::vector<Color> given;
    for (int i = 0; i < 16 * 16 * 16; ++i) {
        const auto level = [=](int step) {
            return static_cast<std::uint8_t>(i / (is_grey ? 1 : step) % 16 * 17);
        };
        given.push_back({level(1), level(16), level(256), 255});
    }
    std::vector<Color> converted = given;
    IccTransform(profile, layout).apply(given.data(), converted);
    // Linear values are compared too, since a tiny linear difference is several levels in a dark channel.
    const auto is_near = [](std::uint8_t a, std::uint8_t b) {
        return std::abs(a - b) <= 1 || std::abs(light_of(a) - light_of(b)) < 0.002;
    };
    return std::ranges::equal(given, converted, [&](Color a, Color b) {
        return is_near(a.r, b.r) && is_near(a.g, b.g) && is_near(a.b, b.b);
    });
}

/// Converts `picture.image` from its ICC profile to sRGB. Little CMS speeds a transform up by sampling it on
/// a coarse grid, which loses the shadows of a linear profile. `grid_flags` is given to each grey or RGB
/// transform for which it would do that.
void apply_profile(Picture& picture, cmsUInt32Number grid_flags) {
    const IccProfile profile(
        cmsOpenProfileFromMem(picture.profile.data(), static_cast<cmsUInt32Number>(picture.profile.size())),
        cmsCloseProfile);
    if (!profile) {
        return;
    }
    const std::span<Color> pixels = picture.image.pixels();
    if (const auto inks = picture.samples<Color>(); !inks.empty()) {
        IccTransform(profile, TYPE_CMYK_8_REV).apply(inks.data(), pixels);
        return;
    }
    const bool is_grey = cmsGetColorSpace(profile.get()) == cmsSigGrayData;
    const auto layout = [is_grey](cmsUInt32Number bytes) {
        return (is_grey ? COLORSPACE_SH(PT_GRAY) | CHANNELS_SH(1U) | EXTRA_SH(3U)
                        : COLORSPACE_SH(PT_RGB) | CHANNELS_SH(3U) | EXTRA_SH(1U)) |
               BYTES_SH(bytes);
    };
    const bool fits = !is_grey || std::ranges::all_of(pixels, [](Color pixel) {
        return pixel.r == pixel.g && pixel.g == pixel.b;
    });
    if (fits && !is_srgb(profile, layout(1), is_grey)) {
        const auto deep = picture.samples<std::uint16_t>();
        // Only 8-bit RGB with a matrix and curves has a fast path that needs no grid.
        const bool uses_grid = is_grey || !deep.empty() || cmsIsMatrixShaper(profile.get()) == 0;
        IccTransform(profile, layout(deep.empty() ? 1 : 2), uses_grid ? grid_flags : 0)
            .apply(deep.empty() ? static_cast<const void*>(pixels.data()) : deep.data(), pixels);
    }
}

} // namespace

void convert_to_srgb(Picture& picture) {
    if (picture.color_space) {
        picture.color_space->convert_to_srgb(picture.image.pixels(), picture.samples<std::uint16_t>());
    } else {
        apply_profile(picture, cmsFLAGS_NOOPTIMIZE);
    }
}

bool conversion_changed_since_1_1(Picture picture) {
    Picture approximated = picture;
    apply_profile(approximated, 0);
    convert_to_srgb(picture);
    return picture.image != approximated.image;
}

namespace {

Picture decode_raster(const std::string& bytes) {
    if (!bytes.empty() && (!looks_like_image(bytes) || looks_like_exr(bytes))) {
        throw InputError("this is not a PNG, JPEG, WebP, HEIC, AVIF, GIF or SVG file");
    }
    return decode_image(bytes);
}

} // namespace

ImageFile::ImageFile(std::string contents)
    : bytes(std::move(contents)), is_svg(looks_like_svg(bytes)), svg(is_svg ? read_svg(bytes) : SvgDrawing()),
      size(is_svg ? svg.size : to_vector(decode_raster(bytes).image.size())) {}

Image ImageFile::decode(ProfileUse use) const {
    Picture picture = decode_raster(bytes);
    if (use == ProfileUse::convert) {
        convert_to_srgb(picture);
    }
    return std::move(picture.image);
}

bool image_changed_since_1_1(const std::string& bytes, ProfileUse use) {
    // Of the formats that version 1.1 read, only a PNG can have tags that it ignored, or over 8 bits. A JPEG
    // or a WebP can still have a profile that it approximated.
    if (!looks_like_picture(bytes) && !looks_like_webp(bytes)) {
        return false;
    }
    Picture picture = decode_image(bytes);
    return (looks_like_png(bytes) && picture.orientation != Orientation()) ||
           (use == ProfileUse::convert && conversion_changed_since_1_1(std::move(picture)));
}

} // namespace seedreel
