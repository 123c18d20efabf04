#pragma once

#include "core/image/metrics.hpp"
#include "core/params/value.hpp"

#include <array>
#include <optional>

namespace seedreel {

/// In levels of 255: what a lossy codec may do to a sample without changing the picture.
inline constexpr int usual_noise = 8;

/// Finds a picture that has lost its colour or its alpha. PSNR and SSIM may hardly notice that, since most of
/// a picture can be dark or opaque anyway.
class PlaneWatch {
public:
    enum class Part : std::uint8_t { color, alpha };

    /// Counts a sample of each picture, by how many levels it is from grey or from opaque.
    void add(Part part, double expected, double actual) {
        Tally& tally = tallies_[static_cast<std::size_t>(part)];
        ++tally.samples;
        for (std::size_t side = 0; const double levels : {expected, actual}) {
            tally.present[side] += levels > 1.5 ? 1 : 0;
            tally.marked[side++] += levels > usual_noise ? 1 : 0;
        }
    }

    /// Such as "only the expected picture has colour"; empty if nothing is lost.
    [[nodiscard]] std::string loss() const;

private:
    /// For each picture, how many samples show the part at all, and how many show it beyond any noise.
    struct Tally {
        std::int64_t samples = 0;
        std::array<std::int64_t, 2> present{};
        std::array<std::int64_t, 2> marked{};
    };

    std::array<Tally, 2> tallies_;
};

/// What two pictures or frames of one size have in common.
struct Measures {
    /// The pixels or samples that were compared, and those that differ by more than the tolerance's levels.
    std::int64_t compared = 0;
    std::int64_t differing = 0;
    Similarity similarity;
    /// As PlaneWatch gives it.
    std::string loss;
};

/// How different two pictures may be.
struct Tolerance {
    /// By how many levels of 255 a channel may differ.
    int levels = 0;
    /// How many pixels may differ by more: a count, or a percentage of those that are compared.
    std::int64_t max_pixels = 0;
    double max_percent = 0;
    /// Either of these takes the place of the first three.
    std::optional<double> min_psnr = std::nullopt;
    std::optional<double> min_ssim = std::nullopt;
    /// Areas that are not compared.
    std::vector<Rect> ignored = {}; // NOLINT(readability-redundant-member-init): may be left out of literals

    [[nodiscard]] bool is_by_similarity() const { return min_psnr || min_ssim; }
    [[nodiscard]] bool accepts(const Measures& measures) const;
    [[nodiscard]] bool ignores(int x, int y) const {
        return std::ranges::any_of(ignored, [x, y](Rect area) { return area.holds(x, y); });
    }
    /// "PSNR 31.20 dB, SSIM 0.9312", with any minimum that it misses and any loss.
    [[nodiscard]] std::string text_of(const Measures& measures) const;
};

std::string similarity_text(const Similarity& similarity);

/// The fields `psnr` and `ssim`. JSON has no infinity, so the PSNR of equal pictures is null there.
Value::Table similarity_fields(const Similarity& similarity);

/// Throws an InputError if the ignored areas left nothing to compare, since that test could never fail.
void require_something_compared(const Measures& measures);

} // namespace seedreel
