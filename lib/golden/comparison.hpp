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
    /// `differing` counts the pixels that differ by more than `levels`.
    [[nodiscard]] bool accepts(std::int64_t differing, const Similarity& similarity) const {
        return is_by_similarity()
                   ? similarity.psnr() >= min_psnr.value_or(0) && similarity.ssim() >= min_ssim.value_or(-1)
                   : differing <= max_pixels;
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

    /// Before any pixel is found to differ.
    static Comparison of_sizes(Size expected, Size actual, Tolerance tolerance);
    static Comparison of(const Picture& expected, const Picture& actual, Tolerance tolerance);
    /// The same, and their similarity too.
    static Comparison measured(const Picture& expected, const Picture& actual, Tolerance tolerance);

    [[nodiscard]] bool passes() const {
        return expected_size == actual_size && tolerance.accepts(differing, similarity);
    }
    [[nodiscard]] std::string text() const;
    [[nodiscard]] Value value() const;
};

/// The expected image in dim grey, with pixels past the tolerance from yellow (slight) to red (large),
/// and those within it in blue. Pixels that only one image has are magenta.
Image difference_image(const Picture& expected, const Picture& actual, Tolerance tolerance);

/// For a report: adds "-actual.png" to the path, and with an expected picture also "-expected.png" and
/// "-difference.png".
void write_report_pictures(const Path& start, const Picture& actual, const Picture* expected = nullptr,
                           Tolerance tolerance = {});

/// The fields `psnr` and `ssim`. JSON has no infinity, so the PSNR of equal pictures is null there.
Value::Table similarity_fields(const Similarity& similarity);

} // namespace seedreel
