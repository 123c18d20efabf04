// Smoothing gives a pixel on an edge a colour between those of the edge's two sides. So it can change the
// pixel by only a part of the edge's contrast, and it leaves the two sides' own colours alone.

#include "check/compare/antialiasing.hpp"

namespace seedreel {
namespace {

/// How far an edge may move, in pixels. A quarter of a pixel can look like twice that on a thin line, whose
/// full contrast never shows.
constexpr double farthest_move = 0.7;
/// The share of one picture's contrast that the other must have too. Less means that something has appeared
/// or gone.
constexpr double least_shared_contrast = 0.3;
/// The share of the nearby differences that must have one sign for a thin line to have changed its colour. A
/// line that only moves gains on one side what it loses on the other.
constexpr double one_sided = 0.9;
/// The levels by which rounding may add to a difference.
constexpr double rounding = 2;

/// The samples of one channel around a pixel.
class Surroundings {
public:
    Surroundings(ImageView image, int x, int y, std::size_t channel)
        : image_(image), x_(x), y_(y), channel_(channel) {
        for (const Rect near : divided({-1, -1, 2, 2}, {1, 1})) {
            least = std::min(least, at(near.left, near.top));
            greatest = std::max(greatest, at(near.left, near.top));
        }
    }

    /// Returns the sample at an offset from the pixel, multiplied by its alpha.
    [[nodiscard]] double at(int across, int down) const {
        const Color pixel = *image_.at(std::clamp(x_ + across, 0, image_.size().width - 1),
                                       std::clamp(y_ + down, 0, image_.size().height - 1));
        return std::array<double, 4>{1.0 * pixel.r, 1.0 * pixel.g, 1.0 * pixel.b, 255}[channel_] * pixel.a /
               255;
    }
    [[nodiscard]] double contrast() const { return greatest - least; }

    /// The least and the greatest of the 3x3 samples.
    double least = HUGE_VAL;
    double greatest = 0;

private:
    ImageView image_;
    int x_;
    int y_;
    std::size_t channel_;
};

/// Returns the sum of the differences within `reach` pixels, and the sum of their magnitudes.
std::pair<double, double> summed_differences(const Surroundings& a, const Surroundings& b, int reach) {
    std::pair<double, double> sums;
    for (const Rect near : divided({-reach, -reach, reach + 1, reach + 1}, {1, 1})) {
        const double difference = b.at(near.left, near.top) - a.at(near.left, near.top);
        sums = {sums.first + difference, sums.second + std::abs(difference)};
    }
    return sums;
}

bool is_smoothing(const Surroundings& a, const Surroundings& b) {
    const double difference = std::abs(a.at(0, 0) - b.at(0, 0));
    const auto [lesser, contrast] = std::minmax({a.contrast(), b.contrast()});
    if (difference == 0 || (difference <= rounding && contrast > 0)) {
        return true;
    }
    // The sum over three rows is three times the distance that an edge has moved, times its contrast.
    const double moved = std::max(difference, std::abs(summed_differences(a, b, 1).first) / 3);
    if (moved > farthest_move * contrast + (contrast > 0 ? rounding : 0) ||
        lesser < least_shared_contrast * contrast) {
        return false;
    }
    const bool is_on_a_line = (a.at(0, 0) == a.least && b.at(0, 0) == b.least) ||
                              (a.at(0, 0) == a.greatest && b.at(0, 0) == b.greatest);
    const auto [sum, magnitude] = summed_differences(a, b, 2);
    return !is_on_a_line || std::abs(sum) < one_sided * magnitude;
}

} // namespace

bool is_antialiasing(ImageView expected, ImageView actual, int x, int y) {
    bool is_on_an_edge = false;
    for (std::size_t channel = 0; channel < 4; ++channel) {
        const Surroundings a(expected, x, y, channel);
        const Surroundings b(actual, x, y, channel);
        if (!is_smoothing(a, b)) {
            return false;
        }
        is_on_an_edge = is_on_an_edge || a.contrast() > 0 || b.contrast() > 0;
    }
    return is_on_an_edge;
}

} // namespace seedreel
