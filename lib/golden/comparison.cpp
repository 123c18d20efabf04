#include "golden/comparison.hpp"

#include "base/math.hpp"
#include "formats/png/png_writer.hpp"
#include "params/units.hpp"
#include "system/pending_file.hpp"

#include <cstring>
#include <fmt/format.h>

namespace seedreel {
namespace {

/// With 16 bits a channel.
std::array<int, 4> channels(const Picture& png, int x, int y) {
    const Color* pixel = png.image.at(x, y);
    if (png.deep.empty()) {
        return {pixel->r * 257, pixel->g * 257, pixel->b * 257, pixel->a * 257};
    }
    const auto deep = png.deep.begin() + (pixel - png.image.at(0, 0)) * 4;
    return {deep[0], deep[1], deep[2], deep[3]};
}

/// In levels of 255, rounded up, so that no difference counts as none.
int levels_apart(const Picture& expected, const Picture& actual, int x, int y) {
    const auto a = channels(expected, x, y);
    const auto b = channels(actual, x, y);
    if (a[3] == 0 && b[3] == 0) {
        return 0;
    }
    return (std::max({std::abs(a[0] - b[0]), std::abs(a[1] - b[1]), std::abs(a[2] - b[2]),
                      std::abs(a[3] - b[3])}) +
            256) /
           257;
}

std::string rgba_text(const std::array<int, 4>& levels, bool is_deep) {
    std::string text = "#";
    for (const int level : levels) {
        text += is_deep ? fmt::format("{:04x}", level) : fmt::format("{:02x}", level / 257);
    }
    return text;
}

/// With 16 bits. A wholly clear pixel is black.
Raster<std::uint16_t> plane_of(const Picture& picture, std::size_t channel) {
    Raster<std::uint16_t> plane(Rect::of(picture.image.size()));
    for (int y = 0; y < plane.area().bottom; ++y) {
        for (int x = 0; x < plane.area().right; ++x) {
            const auto levels = channels(picture, x, y);
            *plane.at(x, y) = static_cast<std::uint16_t>(levels[3] > 0 ? levels[channel] : 0);
        }
    }
    return plane;
}

} // namespace

std::string Tolerance::text_of(const Similarity& similarity) const {
    const auto shortfall = [](double value, std::optional<double> least) {
        return least && value < *least ? fmt::format(" (below {})", *least) : "";
    };
    return fmt::format("PSNR {:.2f} dB{}, SSIM {:.4f}{}", similarity.psnr(),
                       shortfall(similarity.psnr(), min_psnr), similarity.ssim(),
                       shortfall(similarity.ssim(), min_ssim));
}

Value::Table similarity_fields(const Similarity& similarity) {
    return {{"psnr", similarity.psnr()}, {"ssim", similarity.ssim()}};
}

Comparison Comparison::measured(const Picture& expected, const Picture& actual, Tolerance tolerance) {
    Comparison result = of(expected, actual, tolerance);
    const auto is_opaque = [](const Picture& picture) {
        return std::ranges::all_of(picture.image.pixels(), [](Color pixel) { return pixel.a == 255; });
    };
    const std::size_t planes = is_opaque(expected) && is_opaque(actual) ? 3 : 4;
    for (std::size_t channel = 0; channel < planes && result.expected_size == result.actual_size; ++channel) {
        result.similarity += Similarity(plane_of(expected, channel), plane_of(actual, channel), UINT16_MAX);
    }
    return result;
}

Comparison Comparison::of_sizes(Size expected, Size actual, Tolerance tolerance) {
    Comparison result;
    result.expected_size = expected;
    result.actual_size = actual;
    result.tolerance = tolerance;
    return result;
}

Comparison Comparison::of(const Picture& expected, const Picture& actual, Tolerance tolerance) {
    Comparison result = of_sizes(expected.image.size(), actual.image.size(), tolerance);
    const bool is_deep = !expected.deep.empty() || !actual.deep.empty();
    for (int y = 0; y < result.actual_size.height && result.expected_size == result.actual_size; ++y) {
        const std::size_t row_bytes = sizeof(Color) * static_cast<std::size_t>(result.actual_size.width);
        if (!is_deep && std::memcmp(expected.image.at(0, y), actual.image.at(0, y), row_bytes) == 0) {
            continue;
        }
        for (int x = 0; x < result.actual_size.width; ++x) {
            const int levels = levels_apart(expected, actual, x, y);
            result.differing += levels > tolerance.levels ? 1 : 0;
            if (levels > result.worst_levels) {
                result.worst_levels = levels;
                result.worst_x = x;
                result.worst_y = y;
                result.worst_expected = rgba_text(channels(expected, x, y), is_deep);
                result.worst_actual = rgba_text(channels(actual, x, y), is_deep);
            }
        }
    }
    return result;
}

std::string Comparison::text() const {
    if (expected_size != actual_size) {
        return fmt::format("the sizes differ: expected {}, got {}", size_text(expected_size),
                           size_text(actual_size));
    }
    if (worst_levels == 0) {
        return "the pixels are the same";
    }
    if (tolerance.is_by_similarity()) {
        return tolerance.text_of(similarity);
    }
    return fmt::format("{} of {} pixels {}{}; the worst is at ({}, {}), by {}: expected {}, got {}",
                       differing, actual_size.area(), differing == 1 ? "differs" : "differ",
                       tolerance.levels > 0 ? fmt::format(" by more than {}", tolerance.levels) : "", worst_x,
                       worst_y, counted(static_cast<std::size_t>(worst_levels), "level"), worst_expected,
                       worst_actual) +
           (similarity.is_measured() ? "; " + tolerance.text_of(similarity) : "");
}

Value Comparison::value() const {
    Value result = Value::Table{{"passed", passes()},
                                {"expected_size", size_text(expected_size)},
                                {"actual_size", size_text(actual_size)}};
    if (expected_size == actual_size) {
        result["differing_pixels"] = differing;
    }
    if (similarity.is_measured()) {
        std::ranges::move(similarity_fields(similarity), std::back_inserter(*result.as<Value::Table>()));
    }
    if (worst_levels > 0) {
        result["worst"] = Value::Table{{"x", worst_x},
                                       {"y", worst_y},
                                       {"levels", worst_levels},
                                       {"expected", worst_expected},
                                       {"actual", worst_actual}};
    }
    return result;
}

void write_report_pictures(const Path& start, const Picture& actual, const Picture* expected,
                           Tolerance tolerance) {
    write_file(start.string() + "-actual.png", PngWriter(true).encode(actual.image, actual.metadata));
    if (expected == nullptr) {
        return;
    }
    write_file(start.string() + "-expected.png", PngWriter(true).encode(expected->image, expected->metadata));
    // Where noise is allowed, it would colour every pixel.
    constexpr int usual_noise = 8;
    tolerance.levels = tolerance.is_by_similarity() ? usual_noise : tolerance.levels;
    write_file(start.string() + "-difference.png",
               PngWriter(false).encode(difference_image(*expected, actual, tolerance)));
}

Image difference_image(const Picture& expected, const Picture& actual, Tolerance tolerance) {
    const Size a = expected.image.size();
    const Size b = actual.image.size();
    const Rect shared = Rect::of(a).within(Rect::of(b));
    Image image(a.area() > b.area() ? a : b, rgb(0xff00ff));
    for (int y = 0; y < shared.bottom; ++y) {
        for (int x = 0; x < shared.right; ++x) {
            const int levels = levels_apart(expected, actual, x, y);
            const Color pixel = *expected.image.at(x, y);
            const auto grey =
                static_cast<std::uint8_t>((pixel.r + 2 * pixel.g + pixel.b) * pixel.a / (255 * 12));
            if (levels > tolerance.levels) {
                *image.at(x, y) = blend(rgb(0xffe600), rgb(0xff1a1a), saturate(levels / 64.0));
            } else {
                *image.at(x, y) = levels > 0 ? rgb(0x2a6fdb) : Color{grey, grey, grey, 255};
            }
        }
    }
    return image;
}

} // namespace seedreel
