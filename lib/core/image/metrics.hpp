#pragma once

#include "core/image/image.hpp"

#include <cmath>
#include <string>

namespace seedreel {

/// What `xxhsum -H3` prints for the image's RGBA bytes.
std::string pixel_hash(ImageView image);

/// How far the average pixel is from `background`: 0 for an empty picture, and at most 1.
double contrast_with(Color background, ImageView image);

/// A picture with no more contrast than this looks blank.
inline constexpr double all_but_empty = 0.02;

/// Whether over four fifths of its columns have no edge in them. One thin line across it is not empty.
bool is_all_but_empty(Color background, ImageView image);

/// How far apart two samples are. Floats that are the same infinity, or both no number, are equal.
inline double samples_apart(double a, double b) {
    if (a == b || (std::isnan(a) && std::isnan(b))) {
        return 0;
    }
    return std::isnan(a - b) ? HUGE_VAL : std::abs(a - b);
}

/// PSNR and SSIM as FFmpeg's filters of those names define them. It is a sum over samples, so it serves for a
/// plane, a frame or a whole video.
class Similarity {
public:
    Similarity() = default;
    /// The planes have one size, and white is `highest` in them. `ignored` of their samples are equal only
    /// because they were blanked, and do not count.
    Similarity(const ImageOf<float>& a, const ImageOf<float>& b, double highest, std::int64_t ignored = 0);

    Similarity& operator+=(const Similarity& other);

    [[nodiscard]] bool is_measured() const { return samples_ > 0; }
    /// In decibels; infinite for equal pictures.
    [[nodiscard]] double psnr() const;
    /// 1 for equal pictures.
    [[nodiscard]] double ssim() const { return ssim_sum_ / samples_; }

private:
    double samples_ = 0;
    /// Each error is a share of the highest level.
    double squared_errors_ = 0;
    double ssim_sum_ = 0;
};

} // namespace seedreel
