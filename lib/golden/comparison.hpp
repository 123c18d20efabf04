#pragma once

#include "formats/png/png_reader.hpp"
#include "image/similarity.hpp"
#include "params/value.hpp"

namespace seedreel {

struct Tolerance {
    /// By how many levels of 255 a channel may differ.
    int levels = 0;
    /// How many pixels may differ by more.
    std::int64_t max_pixels = 0;
    /// Either of these takes the place of the first two.
    std::optional<double> min_psnr = std::nullopt;
    std::optional<double> min_ssim = std::nullopt;

    [[nodiscard]] bool is_by_similarity() const { return min_psnr || min_ssim; }
    [[nodiscard]] bool accepts(const Similarity& similarity) const {
        return similarity.psnr() >= min_psnr.value_or(0) && similarity.ssim() >= min_ssim.value_or(-1);
    }
    /// "PSNR 31.20 dB, SSIM 0.9312", with any minimum that it misses.
    [[nodiscard]] std::string text_of(const Similarity& similarity) const;
};

/// How two images differ. Alpha counts like any channel; the colour of a wholly clear pixel does not.
struct Comparison {
    Size expected_size;
    Size actual_size;
    Tolerance tolerance;
    /// Pixels that differ by more than the tolerance's levels.
    std::int64_t differing = 0;
    /// The first pixel with the largest difference.
    int worst_levels = 0;
    int worst_x = 0;
    int worst_y = 0;
    /// As "#rrggbbaa", or with four digits a channel if either file has 16 bits.
    std::string worst_expected;
    std::string worst_actual;
    /// Over red, green and blue, and alpha if any pixel is not opaque.
    Similarity similarity;

    static Comparison of(const Picture& expected, const Picture& actual, Tolerance tolerance);
    /// The same, and their similarity too.
    static Comparison measured(const Picture& expected, const Picture& actual, Tolerance tolerance);

    [[nodiscard]] bool passes() const {
        return expected_size == actual_size &&
               (tolerance.is_by_similarity() ? tolerance.accepts(similarity)
                                             : differing <= tolerance.max_pixels);
    }
    [[nodiscard]] std::string text() const;
    [[nodiscard]] Value value() const;
};

/// The expected image in dim grey, with pixels past the tolerance from yellow (slight) to red (large),
/// and those within it in blue. Pixels that only one image has are magenta.
Image difference_image(const Picture& expected, const Picture& actual, Tolerance tolerance);

/// For a report: adds "-expected.png" and "-difference.png" to the path.
void write_expected_and_difference(const Path& start, const Picture& expected, const Picture& actual,
                                   Tolerance tolerance);

/// The fields `psnr` and `ssim`. JSON has no infinity, so the PSNR of equal pictures is null there.
Value::Table similarity_fields(const Similarity& similarity);

} // namespace seedreel
