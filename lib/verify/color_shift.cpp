#include "verify/picture_faults.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

using Patches = std::array<Vec3, patch_colors.size()>;

/// A known mistake, and what it makes of the patches.
struct ColorCause {
    std::string name;
    Patches patches;
};

Vec3 within_gamut(Vec3 color) {
    return {std::clamp(color.x, 0.0, 255.0), std::clamp(color.y, 0.0, 255.0),
            std::clamp(color.z, 0.0, 255.0)};
}

/// The first is no mistake.
const std::vector<ColorCause>& color_causes() {
    using Change = std::pair<const char*, Vec3 (*)(Vec3)>;
    // These two lists change YCbCr that was made with BT.709 and will be read so.
    static constexpr std::array<Change, 3> matrices{{
        {"", [](Vec3 yuv) { return yuv; }},
        {"BT.601 read as BT.709", [](Vec3 yuv) { return bt601.to_yuv(bt709.to_rgb(yuv)); }},
        {"BT.709 read as BT.601", [](Vec3 yuv) { return bt709.to_yuv(bt601.to_rgb(yuv)); }},
    }};
    static constexpr std::array<Change, 3> ranges{{
        {"", [](Vec3 yuv) { return yuv; }},
        {"limited range read as full",
         [](Vec3 yuv) { return Vec3{16 + yuv.x * 219 / 255, yuv.y * 224 / 255, yuv.z * 224 / 255}; }},
        {"full range read as limited",
         [](Vec3 yuv) { return Vec3{(yuv.x - 16) * 255 / 219, yuv.y * 255 / 224, yuv.z * 255 / 224}; }},
    }};
    // And this one RGB.
    static constexpr std::array<Change, 7> swaps{{
        {"the red and blue channels swapped", [](Vec3 c) { return Vec3{c.z, c.y, c.x}; }},
        {"the red and green channels swapped", [](Vec3 c) { return Vec3{c.y, c.x, c.z}; }},
        {"the green and blue channels swapped", [](Vec3 c) { return Vec3{c.x, c.z, c.y}; }},
        {"the channels swapped to GBR", [](Vec3 c) { return Vec3{c.y, c.z, c.x}; }},
        {"the channels swapped to BRG", [](Vec3 c) { return Vec3{c.z, c.x, c.y}; }},
        {"the U and V channels swapped",
         [](Vec3 c) { return bt709.to_rgb({bt709.to_yuv(c).x, bt709.to_yuv(c).z, bt709.to_yuv(c).y}); }},
        {"the chroma lost", [](Vec3 c) { return bt709.to_rgb({bt709.to_yuv(c).x, 0, 0}); }},
    }};
    static const std::vector<ColorCause> causes = [] {
        std::vector<ColorCause> all;
        const auto add = [&all](Words names, auto change) {
            std::erase(names, "");
            ColorCause& cause = all.emplace_back(ColorCause{joined(names, " and "), {}});
            std::ranges::transform(patch_colors, cause.patches.begin(), [&](Color own) {
                return within_gamut(change(Vec3{static_cast<double>(own.r), static_cast<double>(own.g),
                                                static_cast<double>(own.b)}));
            });
        };
        for (const Change& matrix : matrices) {
            for (const Change& range : ranges) {
                add({matrix.first, range.first}, [&](Vec3 color) {
                    return bt709.to_rgb(range.second(matrix.second(bt709.to_yuv(color))));
                });
            }
        }
        for (const Change& swap : swaps) {
            add({swap.first}, swap.second);
        }
        return all;
    }();
    return causes;
}

/// The root of the mean square, in units of what a codec's noise may reach. That is more in chroma than in
/// luma, and more where a patch has few pixels. `cell` is in pixels.
double distance_between(const Patches& a, const Patches& b, double cell) {
    const double luma_noise = 2.5 + 12 / cell;
    const double chroma_noise = 4 + 50 / cell;
    double sum = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        const Vec3 error = bt709.to_yuv(a[i] - b[i]);
        const Vec3 scaled{error.x / luma_noise, error.y / chroma_noise, error.z / chroma_noise};
        sum += dot(scaled, scaled);
    }
    return std::sqrt(sum / static_cast<double>(a.size()));
}

} // namespace

std::optional<PictureFault> color_fault(const DecodedFrame& frame, const FoundStamp& stamp) {
    Patches seen;
    for (std::size_t i = 0; i < seen.size(); ++i) {
        const Bounds patch = patch_bounds(i);
        seen[i] = within_gamut(
            color_around(frame, stamp.placement, patch.corner + patch.size * 0.5, patch.size.x / 4));
    }
    const auto distance = [&](const ColorCause& cause) {
        return distance_between(cause.patches, seen, std::abs(stamp.placement.cell.x));
    };
    const double error = distance(color_causes().front());
    const ColorCause& nearest = *std::ranges::min_element(color_causes(), {}, distance);
    const bool is_explained = distance(nearest) < 0.6 * error && distance(nearest) < 2;
    if (!is_explained && error < 1) {
        return std::nullopt;
    }
    const bool lacks_tag = !frame.has_matrix_tag() && nearest.name.starts_with("BT.601");
    return PictureFault{FaultKind::color,
                        is_explained ? fmt::format("shifted in colour, probably by {}{}", nearest.name,
                                                   lacks_tag ? " (the file has no tag for its matrix)" : "")
                                     : "shifted in colour, in no way that has a known cause",
                        error > 2};
}

} // namespace seedreel
