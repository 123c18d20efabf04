#pragma once

#include "image/raster.hpp"

namespace seedreel {

/// PSNR and SSIM as FFmpeg's filters of those names define them. It is a sum over samples, so it serves for a
/// plane, a frame or a whole video.
class Similarity {
public:
    Similarity() = default;
    /// The planes have one size, and samples from 0 to `highest`.
    Similarity(const Raster<std::uint16_t>& a, const Raster<std::uint16_t>& b, int highest);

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
