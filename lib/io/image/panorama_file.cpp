#include "io/image/panorama_file.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "io/image/exr.hpp"

#include <fmt/format.h>

#include <sstream>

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

/// Supplies a Radiance file's bytes to stb_image, and newlines after its end. stb_image would otherwise read
/// zeros there, on which it may never finish.
struct RadianceFeed {
    std::string_view rest;
    bool has_run_out = false;

    static int read(void* user, char* target, int count) {
        auto& feed = *static_cast<RadianceFeed*>(user);
        if (feed.rest.empty()) {
            feed.has_run_out = true;
            // A newline ends a line of the header, and among the pixels it is the code for a short run.
            std::fill_n(target, count, '\n');
            return count;
        }
        const std::size_t taken = feed.rest.copy(target, static_cast<std::size_t>(count));
        feed.rest.remove_prefix(taken);
        return static_cast<int>(taken);
    }
};

/// Makes a panorama from an equirectangular image with three floats a pixel. `to_srgb` converts the values to
/// linear sRGB, and is absent if they are in that already.
Panorama panorama_of(Size size, const float* values, const std::optional<ColorMatrix>& to_srgb) {
    const ImageSpan pixels(reinterpret_cast<const Float3*>(values), size);
    // Values are made finite, since an infinite sun would give NaN with the matrix's negative entries.
    const auto finite = [](float value) {
        return std::isnan(value) ? 0 : std::clamp(double{value}, -1e9, 1e9);
    };
    return {size, [&](int x, int y) {
                const Float3 color = *pixels.at(x, y);
                return to_srgb ? to_floats(*to_srgb * Vec3{finite(color.x), finite(color.y), finite(color.z)})
                               : color;
            }};
}

/// Reads the matrix that gives linear sRGB from a Radiance header. EXPOSURE and COLORCORR are factors by
/// which the pixels have been multiplied, and each may occur many times. There is no matrix if the header
/// changes nothing.
std::optional<ColorMatrix> radiance_matrix(std::string_view bytes) {
    // Some programs write a factor of 0 for one that they do not know.
    const auto factor = [](double value) { return value > 0 ? value : 1; };
    Vec3 gain{1, 1, 1};
    std::optional<ColorMatrix> primaries;
    for (const std::string_view line : split(bytes.substr(0, bytes.find("\n\n")), '\n')) {
        std::istringstream values(std::string(line.substr(line.find('=') + 1)));
        if (Vec3 color; line.starts_with("EXPOSURE=") && values >> color.x) {
            gain = gain * factor(color.x);
        } else if (line.starts_with("COLORCORR=") && values >> color.x >> color.y >> color.z) {
            gain = {gain.x * factor(color.x), gain.y * factor(color.y), gain.z * factor(color.z)};
        } else if (Chromaticities xy; line.starts_with("PRIMARIES=") &&
                                      values >> xy.red.x >> xy.red.y >> xy.green.x >> xy.green.y >>
                                          xy.blue.x >> xy.blue.y >> xy.white.x >> xy.white.y) {
            primaries = srgb_matrix(xy);
        }
    }
    if (gain == Vec3{1, 1, 1}) {
        return primaries;
    }
    const ColorMatrix undo_gain = ColorMatrix::diagonal({1 / gain.x, 1 / gain.y, 1 / gain.z});
    return primaries ? *primaries * undo_gain : undo_gain;
}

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
    return panorama_of(size, values.get(), radiance_matrix(bytes));
}

std::optional<ColorMatrix> exr_matrix(const ExrLayout& layout) {
    return layout.model == ExrLayout::Model::grey ? std::nullopt : srgb_matrix(layout.primaries);
}

Panorama decode_exr_panorama(std::string_view bytes) {
    const ExrLayout layout = examine_exr(bytes);
    require_at_most_8k(layout.size.width, layout.size.height);
    require_within_size_limits(layout.data_size.width, layout.data_size.height, "this EXR file's data",
                               max_side);
    if (layout.holds_integers) {
        throw InputError(
            "this EXR file holds integers, and not light levels; save it with half or full floats");
    }
    return panorama_of(layout.size, read_exr_pixels(bytes, 3).data(), exr_matrix(layout));
}

} // namespace

Panorama read_panorama(const Path& path) {
    const std::string bytes = InputFile(path).read(most_panorama_bytes);
    if (bytes.starts_with("#?")) {
        return decode_radiance(bytes);
    }
    if (!looks_like_exr(bytes)) {
        throw InputError(
            "this is neither an EXR nor a Radiance HDR file; a panorama needs high dynamic range");
    }
    return decode_exr_panorama(bytes);
}

bool panorama_changed_since_1_1(std::string_view bytes) {
    if (!looks_like_exr(bytes)) {
        return radiance_matrix(bytes).has_value();
    }
    // Version 1.1 took every display window to begin at (0, 0). With DWA compression, it also read a layer as
    // black, and took the data window for the whole image.
    const ExrLayout layout = examine_exr(bytes);
    return exr_matrix(layout) || layout.is_offset ||
           (layout.is_dwa && (layout.is_in_layer || layout.is_cropped));
}

} // namespace seedreel
