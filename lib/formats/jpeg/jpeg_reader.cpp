#include "formats/jpeg/jpeg_reader.hpp"

#include <fmt/format.h>
#include <libexif/exif-data.h>
#include <turbojpeg.h>

namespace seedreel {
namespace {

const unsigned char* unsigned_bytes(std::string_view bytes) {
    return reinterpret_cast<const unsigned char*>(bytes.data());
}

/// 1 to 8, where 1 is upright.
int exif_orientation(std::string_view bytes) {
    const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(
        exif_data_new_from_data(unsigned_bytes(bytes), static_cast<unsigned>(bytes.size())), exif_data_unref);
    const ExifEntry* entry =
        exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
    const int code = entry != nullptr && entry->size >= 2
                         ? exif_get_short(entry->data, exif_data_get_byte_order(exif.get()))
                         : 1;
    return code >= 1 && code <= 8 ? code : 1;
}

Image upright(const Image& stored, int orientation) {
    const bool is_transposed = orientation > 4;
    const bool mirrors_x = orientation == 2 || orientation == 3 || orientation > 6;
    const bool mirrors_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    const auto [width, height] = stored.size();
    Image image(is_transposed ? Size{height, width} : stored.size());
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            *(is_transposed ? image.at(y, x) : image.at(x, y)) =
                *stored.at(mirrors_x ? width - 1 - x : x, mirrors_y ? height - 1 - y : y);
        }
    }
    return image;
}

/// Before the picture's data come segments, each a marker of two bytes and then a length that counts itself.
std::string recipe_in_comments(std::string_view bytes) {
    std::string recipe;
    for (bytes.remove_prefix(2); bytes.size() > 4 && bytes[0] == '\xff' && bytes[1] != '\xda';) {
        const std::string_view segment =
            bytes.substr(2, std::size_t{unsigned_bytes(bytes)[2]} * 256 + unsigned_bytes(bytes)[3]);
        if (bytes[1] == '\xfe' && segment.find(jpeg_recipe_keyword) == 2) {
            recipe += segment.substr(2 + jpeg_recipe_keyword.size());
        }
        bytes.remove_prefix(2 + segment.size());
    }
    return recipe;
}

} // namespace

Picture decode_jpeg(std::string_view bytes, const std::string& name) {
    const std::unique_ptr<void, decltype(&tjDestroy)> decoder(tjInitDecompress(), tjDestroy);
    const auto check = [&](bool is_fine) {
        if (!is_fine) {
            throw InputError(name, fmt::format("this JPEG is damaged: {}", tjGetErrorStr2(decoder.get())));
        }
    };
    Size size;
    int subsampling = 0;
    int space = 0;
    check(tjDecompressHeader3(decoder.get(), unsigned_bytes(bytes), bytes.size(), &size.width, &size.height,
                              &subsampling, &space) == 0 &&
          size.area() > 0);
    require_within_size_limits(size.width, size.height, "this JPEG", name);
    if (space == TJCS_CMYK || space == TJCS_YCCK) {
        throw InputError(name, "this JPEG is in CMYK, for print; save it in RGB");
    }
    Image image(size);
    // The accurate transform is in integers, and the same on every processor.
    check(tjDecompress2(decoder.get(), unsigned_bytes(bytes), bytes.size(),
                        reinterpret_cast<unsigned char*>(image.at(0, 0)), size.width, 0, size.height,
                        TJPF_RGBA, TJFLAG_ACCURATEDCT | TJFLAG_STOPONWARNING | TJFLAG_LIMITSCANS) == 0);
    const int orientation = exif_orientation(bytes);
    return {orientation == 1 ? std::move(image) : upright(image, orientation),
            {},
            {recipe_in_comments(bytes), ""}};
}

} // namespace seedreel
