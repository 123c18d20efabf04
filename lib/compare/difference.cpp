#include "compare/difference.hpp"
#include "base/math.hpp"

namespace seedreel {
namespace {

/// The middles of circles that together hold every pixel past the tolerance. If that takes many, the
/// differences are easy to see, and there are none.
std::vector<Vec2> small_spots(const Picture& expected, const Picture& actual, const Tolerance& tolerance,
                              double radius) {
    constexpr std::size_t most = 16;
    const Rect shared = Rect::of(expected.image.size()).within(Rect::of(actual.image.size()));
    std::vector<Vec2> spots;
    for (int y = 0; y < shared.bottom && spots.size() <= most; ++y) {
        for (int x = 0; x < shared.right; ++x) {
            const Vec2 point = to_vector({x, y});
            if (!tolerance.ignores(x, y) && levels_apart(expected, actual, x, y) > tolerance.levels &&
                std::ranges::none_of(spots, [&](Vec2 spot) { return length(spot - point) < radius; })) {
                spots.push_back(point);
            }
        }
    }
    return spots.size() <= most ? spots : std::vector<Vec2>();
}

/// The rings grow with the picture, since a page shows every picture at one width.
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
            } else if (levels > tolerance.levels) {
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
    // Where noise is allowed, it would colour every pixel.
    tolerance.levels = tolerance.is_by_similarity() ? usual_noise : tolerance.levels;
    Image difference = difference_image(*expected, actual, tolerance);
    ring_small_spots(*expected, actual, tolerance, difference);
    return report.add(case_number, frame, actual, expected, &difference);
}

} // namespace seedreel
