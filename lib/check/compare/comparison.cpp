#include "check/compare/comparison.hpp"

#include "check/compare/antialiasing.hpp"
#include "core/base/math.hpp"
#include "core/params/units.hpp"

#include <cstring>
#include <fmt/format.h>

namespace seedreel {
namespace {

/// Returns whether a pixel has a floating-point sample outside 0 to 1, which the picture's 8-bit image clips.
bool is_clipped_in_8_bits(const Picture& picture, int x, int y) {
    const auto floats = picture.samples<float>();
    const auto first = static_cast<std::size_t>(picture.image.at(x, y) - picture.image.at(0, 0)) * 4;
    return !floats.empty() && !std::ranges::all_of(floats.subspan(first, 4),
                                                   [](float sample) { return sample >= 0 && sample <= 1; });
}

/// Returns whether a pixel that differs by `levels` is past the tolerance.
bool is_past(const Tolerance& tolerance, std::int64_t levels, const Picture& expected, const Picture& actual,
             int x, int y) {
    return levels > tolerance.levels &&
           (!tolerance.allows_antialiasing || is_clipped_in_8_bits(expected, x, y) ||
            is_clipped_in_8_bits(actual, x, y) || !is_antialiasing(expected.image, actual.image, x, y));
}

/// Returns the centres of circles of `radius` that together cover every pixel which differs by more than the
/// tolerance. If that takes many circles, the differences are easy to see anyway, and the result is empty.
std::vector<Vec2> small_spots(const Picture& expected, const Picture& actual, const Tolerance& tolerance,
                              double radius) {
    constexpr std::size_t most = 16;
    const Rect shared = Rect::of(expected.image.size()).within(Rect::of(actual.image.size()));
    std::vector<Vec2> spots;
    for (int y = 0; y < shared.bottom && spots.size() <= most; ++y) {
        for (int x = 0; x < shared.right; ++x) {
            const Vec2 point = to_vector({x, y});
            if (!tolerance.ignores(x, y) &&
                is_past(tolerance, levels_apart(expected, actual, x, y), expected, actual, x, y) &&
                std::ranges::none_of(spots, [&](Vec2 spot) { return length(spot - point) < radius; })) {
                spots.push_back(point);
            }
        }
    }
    return spots.size() <= most ? spots : std::vector<Vec2>();
}

/// Draws rings in `image` around differences that are too small to notice. The rings scale with the picture,
/// since the report shows every picture at the same width.
void ring_small_spots(const Picture& expected, const Picture& actual, const Tolerance& tolerance,
                      Image& image) {
    const double radius = std::max(image.size().width / 36.0, 3.0);
    const double thickness = std::max(image.size().width / 240.0, 1.0);
    const std::vector<Vec2> spots = small_spots(expected, actual, tolerance, radius);
    for (const Vec2 spot : spots) {
        const Rect area =
            Bounds{spot, {1, 1}}.pixels_in(Rect::of(image.size())).grown(ceil_to_int(radius + thickness));
        const Rect shown = area.within(Rect::of(image.size()));
        for (int y = shown.top; y < shown.bottom; ++y) {
            for (int x = shown.left; x < shown.right; ++x) {
                const auto distance = [point = to_vector({x, y})](Vec2 each) { return length(each - point); };
                // Rings that overlap merge into one outline.
                const double beyond = distance(std::ranges::min(spots, {}, distance)) - radius;
                if (beyond >= 0 && beyond < thickness) {
                    *image.at(x, y) = rgb(0x35e0ff);
                }
            }
        }
    }
}

} // namespace

Image difference_image(const Picture& expected, const Picture& actual, const Tolerance& tolerance) {
    const Size a = expected.image.size();
    const Size b = actual.image.size();
    const Rect shared = Rect::of(a).within(Rect::of(b));
    Image image(a.area() > b.area() ? a : b, rgb(0xff00ff));
    for (int y = 0; y < shared.bottom; ++y) {
        for (int x = 0; x < shared.right; ++x) {
            const std::int64_t levels = levels_apart(expected, actual, x, y);
            const Color pixel = *expected.image.at(x, y);
            const auto grey =
                static_cast<std::uint8_t>((pixel.r + 2 * pixel.g + pixel.b) * pixel.a / (255 * 12));
            if (tolerance.ignores(x, y)) {
                *image.at(x, y) = (x + y) / 6 % 2 == 0 ? rgb(0x303030) : rgb(0x484848);
            } else if (is_past(tolerance, levels, expected, actual, x, y)) {
                *image.at(x, y) =
                    blend(rgb(0xffe600), rgb(0xff1a1a), saturate(static_cast<double>(levels) / 64));
            } else {
                *image.at(x, y) = levels > 0 ? rgb(0x2a6fdb) : Color{grey, grey, grey, 255};
            }
        }
    }
    return image;
}

std::optional<Illustration> illustrate(const ReportPictures& report, std::size_t case_number,
                                       std::optional<std::int64_t> frame, const Picture& actual,
                                       const Picture* expected, Tolerance tolerance) {
    if (!report.are_wanted()) {
        return std::nullopt;
    }
    if (expected == nullptr) {
        return report.add(case_number, frame, actual);
    }
    // A tolerance by PSNR or SSIM allows codec noise, which would otherwise colour every pixel of the
    // difference.
    tolerance.levels = tolerance.is_by_similarity() ? usual_noise : tolerance.levels;
    Image difference = difference_image(*expected, actual, tolerance);
    ring_small_spots(*expected, actual, tolerance, difference);
    return report.add(case_number, frame, actual, expected, &difference);
}

namespace {

/// Pictures of every bit depth are compared on a 16-bit scale, where one 8-bit level is 257 steps.
constexpr double deep_white = 65'535;
constexpr double deep_level = 257;

using Channels = std::array<double, 4>;

bool is_deep(const Picture& picture) {
    return !picture.samples<std::uint16_t>().empty() || !picture.samples<float>().empty();
}

Channels channels(const Picture& picture, int x, int y) {
    const Color* pixel = picture.image.at(x, y);
    const std::ptrdiff_t first = (pixel - picture.image.at(0, 0)) * 4;
    const auto scaled = [](const auto* values, double by) {
        return Channels{values[0] * by, values[1] * by, values[2] * by, values[3] * by};
    };
    if (const auto floats = picture.samples<float>(); !floats.empty()) {
        return scaled(floats.data() + first, deep_white);
    }
    const auto deep = picture.samples<std::uint16_t>();
    return deep.empty() ? scaled(reinterpret_cast<const std::uint8_t*>(pixel), deep_level)
                        : scaled(deep.data() + first, 1);
}

std::string rgba_text(const Channels& values, const Picture& expected, const Picture& actual) {
    if (!expected.samples<float>().empty() || !actual.samples<float>().empty()) {
        const auto channel_value = [&values](std::size_t i) {
            return static_cast<float>(values[i] / deep_white);
        };
        return fmt::format("[{}, {}, {}, {}]", channel_value(0), channel_value(1), channel_value(2),
                           channel_value(3));
    }
    std::string text = "#";
    for (const double value : values) {
        text += is_deep(expected) || is_deep(actual)
                    ? fmt::format("{:04x}", round_to_int(value))
                    : fmt::format("{:02x}", round_to_int(value / deep_level));
    }
    return text;
}

/// Returns one channel of a picture as floats, with white at 1. Fully transparent pixels and ignored pixels
/// are 0 in every channel.
ImageOf<float> plane_of(const Picture& picture, std::size_t channel, const Tolerance& tolerance) {
    ImageOf<float> plane(Rect::of(picture.image.size()));
    for (int y = 0; y < plane.area().bottom; ++y) {
        for (int x = 0; x < plane.area().right; ++x) {
            const Channels pixel = channels(picture, x, y);
            *plane.at(x, y) = pixel[3] == 0 || tolerance.ignores(x, y)
                                  ? 0
                                  : static_cast<float>(pixel[channel] / deep_white);
        }
    }
    return plane;
}

/// Returns two results: a message if only one picture has colour or transparency, and whether any compared
/// pixel is not opaque.
std::pair<std::string, bool> scan_planes(const Picture& expected, const Picture& actual,
                                         const Tolerance& tolerance) {
    const auto color_of = [](const Channels& pixel) {
        const auto [least, most] = std::minmax({pixel[0], pixel[1], pixel[2]});
        return pixel[3] == 0 ? 0 : (most - least) / 2 / deep_level;
    };
    PlaneWatch watch;
    bool has_alpha = false;
    for (int y = 0; y < actual.image.size().height; ++y) {
        for (int x = 0; x < actual.image.size().width; ++x) {
            if (!tolerance.ignores(x, y)) {
                const Channels a = channels(expected, x, y);
                const Channels b = channels(actual, x, y);
                watch.add(PlaneWatch::Part::color, color_of(a), color_of(b));
                watch.add(PlaneWatch::Part::alpha, (deep_white - a[3]) / deep_level,
                          (deep_white - b[3]) / deep_level);
                has_alpha = has_alpha || a[3] != deep_white || b[3] != deep_white;
            }
        }
    }
    return {watch.loss(), has_alpha};
}

} // namespace

std::int64_t levels_apart(const Picture& expected, const Picture& actual, int x, int y) {
    const Channels a = channels(expected, x, y);
    const Channels b = channels(actual, x, y);
    double most = 0;
    for (std::size_t i = 0; i < a.size() && (a[3] != 0 || b[3] != 0); ++i) {
        most = std::max(most, samples_apart(a[i], b[i]));
    }
    constexpr double beyond_measure = 1e15;
    return static_cast<std::int64_t>(std::ceil(std::min(most / deep_level, beyond_measure)));
}

Comparison Comparison::of_sizes(Size expected, Size actual, const Tolerance& tolerance) {
    Comparison result;
    result.expected_size = expected;
    result.actual_size = actual;
    result.tolerance = tolerance;
    return result;
}

Comparison Comparison::of(const Picture& expected, const Picture& actual, const Tolerance& tolerance) {
    Comparison result = of_sizes(expected.image.size(), actual.image.size(), tolerance);
    if (result.expected_size != result.actual_size) {
        return result;
    }
    const auto [width, height] = result.actual_size;
    const bool is_plain = !is_deep(expected) && !is_deep(actual) && tolerance.ignored.empty();
    for (int y = 0; y < height; ++y) {
        const std::size_t row_bytes = sizeof(Color) * static_cast<std::size_t>(width);
        if (is_plain && std::memcmp(expected.image.at(0, y), actual.image.at(0, y), row_bytes) == 0) {
            result.measures.compared += width;
            continue;
        }
        for (int x = 0; x < width; ++x) {
            if (tolerance.ignores(x, y)) {
                continue;
            }
            const std::int64_t levels = levels_apart(expected, actual, x, y);
            ++result.measures.compared;
            if (is_past(tolerance, levels, expected, actual, x, y)) {
                ++result.measures.differing;
                result.differing_area = result.differing_area.joined({x, y, x + 1, y + 1});
                result.summed_levels += static_cast<double>(levels);
            } else if (levels > tolerance.levels) {
                ++result.antialiased;
                continue;
            }
            if (levels > result.worst_levels) {
                result.worst_levels = levels;
                result.worst_x = x;
                result.worst_y = y;
            }
        }
    }
    require_something_compared(result.measures);
    result.worst_expected = rgba_text(channels(expected, result.worst_x, result.worst_y), expected, actual);
    result.worst_actual = rgba_text(channels(actual, result.worst_x, result.worst_y), expected, actual);
    return result;
}

Comparison Comparison::measured(const Picture& expected, const Picture& actual, const Tolerance& tolerance) {
    Comparison result = of(expected, actual, tolerance);
    if (result.expected_size != result.actual_size) {
        return result;
    }
    const auto [loss, has_alpha] = scan_planes(expected, actual, tolerance);
    result.measures.loss = loss;
    const std::int64_t ignored =
        static_cast<std::int64_t>(result.actual_size.area()) - result.measures.compared;
    for (std::size_t channel = 0; channel < (has_alpha ? 4U : 3U); ++channel) {
        result.measures.similarity += Similarity(plane_of(expected, channel, tolerance),
                                                 plane_of(actual, channel, tolerance), 1, ignored);
    }
    return result;
}

std::string Comparison::text() const {
    if (expected_size != actual_size) {
        return fmt::format("the sizes differ: expected {}, got {}", size_text(expected_size),
                           size_text(actual_size));
    }
    if (antialiased > 0 && measures.differing == 0) {
        return fmt::format("the pictures match; {} differ only in how edges are smoothed",
                           counted(static_cast<std::size_t>(antialiased), "pixel"));
    }
    if (worst_levels == 0) {
        return "the pixels are the same";
    }
    if (tolerance.is_by_similarity()) {
        return tolerance.text_of(measures);
    }
    return fmt::format("{} of {} pixels {}{}; the worst is at ({}, {}), by {}: expected {}, got {}",
                       measures.differing, measures.compared, measures.differing == 1 ? "differs" : "differ",
                       tolerance.levels > 0 ? fmt::format(" by more than {}", tolerance.levels) : "", worst_x,
                       worst_y, counted(static_cast<std::size_t>(worst_levels), "level"), worst_expected,
                       worst_actual) +
           (measures.similarity.is_measured() ? "; " + tolerance.text_of(measures) : "");
}

Value Comparison::value() const {
    Value result = Value::Table{{"passed", passes()},
                                {"expected_size", size_text(expected_size)},
                                {"actual_size", size_text(actual_size)}};
    if (expected_size == actual_size) {
        result["differing_pixels"] = measures.differing;
    }
    if (measures.similarity.is_measured()) {
        std::ranges::move(similarity_fields(measures.similarity),
                          std::back_inserter(*result.as<Value::Table>()));
    }
    if (!measures.loss.empty()) {
        result["loss"] = measures.loss;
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

} // namespace seedreel
