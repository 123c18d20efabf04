#pragma once

#include "core/image/image.hpp"

#include <cmath>
#include <string>

namespace seedreel {

/// Returns the hash of the image's RGBA bytes, as `xxhsum -H3` would print it.
std::string pixel_hash(ImageView image);

/// Returns how much the pixels differ from `background` on average: 0 for an empty image, and at most 1.
double contrast_with(Color background, ImageView image);

/// An image looks blank if its `contrast_with` the background is no more than this.
inline constexpr double all_but_empty = 0.02;

/// Returns whether an image is nearly empty, which means that over four fifths of its columns have no edge in
/// them. An image with one thin line across it is not empty.
bool is_all_but_empty(Color background, ImageView image);

/// Returns the absolute difference of two samples. Two equal infinities, or two NaNs, differ by 0. A NaN and
/// a number differ by infinity.
inline double samples_apart(double a, double b) {
    if (a == b || (std::isnan(a) && std::isnan(b))) {
        return 0;
    }
    return std::isnan(a - b) ? HUGE_VAL : std::abs(a - b);
}

/// Accumulates PSNR and SSIM, as FFmpeg's filters of those names define them. It holds sums over samples, so
/// it can describe a plane, a frame or a whole video.
class Similarity {
public:
    Similarity() = default;
    /// Compares two planes of the same size, in which white has the value `highest`. `ignored` is the number
    /// of samples that are equal only because they were blanked, and that do not count.
    Similarity(const ImageOf<float>& a, const ImageOf<float>& b, double highest, std::int64_t ignored = 0);

    Similarity& operator+=(const Similarity& other);

    [[nodiscard]] bool is_measured() const { return samples_ > 0; }
    /// Returns the PSNR in decibels, which is infinite for equal images.
    [[nodiscard]] double psnr() const;
    /// Returns the mean SSIM, which is 1 for equal images.
    [[nodiscard]] double ssim() const { return ssim_sum_ / samples_; }

private:
    double samples_ = 0;
    /// The sum of the squared errors, with each error measured as a fraction of the value of white.
    double squared_errors_ = 0;
    double ssim_sum_ = 0;
};

} // namespace seedreel
