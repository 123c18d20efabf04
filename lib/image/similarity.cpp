#include "image/similarity.hpp"

#include "base/vector_code.hpp"

#include <cmath>

namespace seedreel {
namespace {

using SamplePlane = Raster<std::uint16_t>;

SEEDREEL_VECTOR_CODE std::uint64_t squared_error(std::span<const std::uint16_t> a,
                                                 std::span<const std::uint16_t> b) {
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        const auto error = static_cast<std::uint32_t>(std::abs(a[i] - b[i]));
        sum += std::uint64_t{error} * error;
    }
    return sum;
}

/// Sums over some samples of two planes.
struct Moments {
    double a = 0;
    double b = 0;
    double squares = 0;
    double products = 0;

    friend Moments operator+(const Moments& x, const Moments& y) {
        return {x.a + y.a, x.b + y.b, x.squares + y.squares, x.products + y.products};
    }
};

/// For each block of 4x4 samples in a row of them.
SEEDREEL_VECTOR_CODE void sum_blocks(const SamplePlane& a, const SamplePlane& b, int top,
                                     std::span<Moments> blocks) {
    for (int left = 0; Moments & block : blocks) {
        std::array<std::int64_t, 4> sums{};
        for (int i = 0; i < 16; ++i) {
            const std::int64_t p = *a.at(left + i % 4, top + i / 4);
            const std::int64_t q = *b.at(left + i % 4, top + i / 4);
            sums = {sums[0] + p, sums[1] + q, sums[2] + p * p + q * q, sums[3] + p * q};
        }
        block = {static_cast<double>(sums[0]), static_cast<double>(sums[1]), static_cast<double>(sums[2]),
                 static_cast<double>(sums[3])};
        left += 4;
    }
}

/// The mean over windows of 8x8 samples, four apart. The planes must hold one.
double mean_ssim(const SamplePlane& a, const SamplePlane& b, double highest) {
    const double luminance_floor = 0.01 * 0.01 * highest * highest * 64;
    const double contrast_floor = 0.03 * 0.03 * highest * highest * 64 * 63;
    const auto columns = static_cast<std::size_t>(a.area().right / 4);
    const int rows = a.area().bottom / 4;
    std::vector<Moments> upper(columns);
    std::vector<Moments> lower(columns);
    sum_blocks(a, b, 0, lower);
    double sum = 0;
    for (int row = 1; row < rows; ++row) {
        upper.swap(lower);
        sum_blocks(a, b, 4 * row, lower);
        for (std::size_t x = 1; x < columns; ++x) {
            const Moments window = upper[x - 1] + upper[x] + lower[x - 1] + lower[x];
            const double product = window.a * window.b;
            const double squares = window.a * window.a + window.b * window.b;
            sum += (2 * product + luminance_floor) * (2 * (64 * window.products - product) + contrast_floor) /
                   ((squares + luminance_floor) * (64 * window.squares - squares + contrast_floor));
        }
    }
    return sum / static_cast<double>(columns - 1) / (rows - 1);
}

} // namespace

Similarity::Similarity(const SamplePlane& a, const SamplePlane& b, int highest)
    : samples_(static_cast<double>(a.values().size())),
      squared_errors_(static_cast<double>(squared_error(a.values(), b.values())) / highest / highest),
      ssim_sum_(samples_) {
    if (squared_errors_ > 0) {
        ssim_sum_ *= a.area().size().short_side() >= 8 ? mean_ssim(a, b, highest) : 0;
    }
}

Similarity& Similarity::operator+=(const Similarity& other) {
    samples_ += other.samples_;
    squared_errors_ += other.squared_errors_;
    ssim_sum_ += other.ssim_sum_;
    return *this;
}

double Similarity::psnr() const {
    return squared_errors_ > 0 ? 10 * std::log10(samples_ / squared_errors_) : HUGE_VAL;
}

} // namespace seedreel
