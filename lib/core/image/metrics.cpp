#include "core/image/metrics.hpp"

#include "core/base/hash.hpp"
#include "core/base/vector_code.hpp"

#include <array>
#include <cmath>
#include <cstdlib>
#include <numeric>

namespace seedreel {

std::string pixel_hash(ImageView image) { return hash_hex(hash_items(image.pixels())); }

namespace {

int levels_from(Color background, Color pixel) {
    return background == transparent
               ? pixel.a
               : std::max({std::abs(pixel.r - background.r), std::abs(pixel.g - background.g),
                           std::abs(pixel.b - background.b)});
}

} // namespace

bool is_all_but_empty(Color background, ImageView image) {
    // A step of this many levels counts as an edge. It is more than a vignette or a gradient changes from one
    // pixel to the next.
    constexpr int least_step = 8;
    const Size size = image.size();
    // These are the columns that have shown no edge so far. Going row by row decides most images early.
    std::vector<int> plain(static_cast<std::size_t>(size.width));
    std::iota(plain.begin(), plain.end(), 0);
    const auto is_busy = [&] { return (size.width - std::ssize(plain)) * 5 >= size.width; };
    for (int y = 1; y < size.height && !is_busy(); ++y) {
        std::erase_if(plain, [&](int x) {
            return std::abs(levels_from(background, *image.at(x, y)) -
                            levels_from(background, *image.at(x, y - 1))) >= least_step;
        });
    }
    return !is_busy();
}

double contrast_with(Color background, ImageView image) {
    std::int64_t sum = 0;
    for (const Color pixel : image.pixels()) {
        sum += levels_from(background, pixel);
    }
    return static_cast<double>(sum) / (255 * static_cast<double>(image.size().area()));
}

namespace {

using SamplePlane = ImageOf<float>;

/// Clamps a sample to a finite range, because an infinity or a NaN would spoil every sum.
double measurable(float sample) {
    constexpr float most = 65'535;
    return sample > -most ? std::min(sample, most) : -most;
}

SEEDREEL_VECTOR_CODE double squared_error(std::span<const float> a, std::span<const float> b) {
    // Separate sums let the loop become vector code.
    std::array<double, 8> sums{};
    const auto add = [&](std::size_t slot, std::size_t i) {
        const double error = measurable(a[i]) - measurable(b[i]);
        sums[slot] += error * error;
    };
    std::size_t i = 0;
    for (; i + sums.size() <= a.size(); i += sums.size()) {
        for (std::size_t slot = 0; slot < sums.size(); ++slot) {
            add(slot, i + slot);
        }
    }
    for (; i < a.size(); ++i) {
        add(0, i);
    }
    return std::accumulate(sums.begin(), sums.end(), 0.0);
}

/// The sums that SSIM needs over a block of two planes: of each plane's samples, of the squares of both, and
/// of their products.
struct Moments {
    double a = 0;
    double b = 0;
    double squares = 0;
    double products = 0;

    friend Moments operator+(const Moments& x, const Moments& y) {
        return {x.a + y.a, x.b + y.b, x.squares + y.squares, x.products + y.products};
    }
};

/// Computes the Moments of each 4x4 block of samples in the row of blocks that starts at y = `top`.
SEEDREEL_VECTOR_CODE void sum_blocks(const SamplePlane& a, const SamplePlane& b, int top,
                                     std::span<Moments> blocks) {
    std::vector<Moments> columns(4 * blocks.size());
    for (int y = top; y < top + 4; ++y) {
        for (std::size_t x = 0; x < columns.size(); ++x) {
            const double p = measurable(a.at(0, y)[x]);
            const double q = measurable(b.at(0, y)[x]);
            columns[x] = columns[x] + Moments{p, q, p * p + q * q, p * q};
        }
    }
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        blocks[i] = columns[4 * i] + columns[4 * i + 1] + columns[4 * i + 2] + columns[4 * i + 3];
    }
}

/// Returns the mean SSIM over windows of 8x8 samples that are four samples apart. The planes must be at least
/// 8x8. `highest` is the value of white.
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

Similarity::Similarity(const SamplePlane& a, const SamplePlane& b, double highest, std::int64_t ignored)
    : samples_(static_cast<double>(std::ssize(a.pixels()) - ignored)),
      squared_errors_(squared_error(a.pixels(), b.pixels()) / highest / highest), ssim_sum_(samples_) {
    if (squared_errors_ > 0) {
        const double mean = a.area().size().short_side() >= 8 ? mean_ssim(a, b, highest) : 0;
        ssim_sum_ = std::max(samples_ - (1 - mean) * static_cast<double>(a.pixels().size()), -samples_);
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
