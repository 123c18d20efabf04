#pragma once

#include "core/image/metrics.hpp"
#include "core/params/value.hpp"

#include <array>
#include <optional>

namespace seedreel {

/// How many 8-bit levels a lossy codec may change a sample by without visibly changing the picture.
inline constexpr int usual_noise = 8;

/// Finds a picture that has lost its colour or its alpha. PSNR and SSIM may hardly notice that, since most of
/// a picture can be dark or opaque anyway.
class PlaneWatch {
public:
    enum class Part : std::uint8_t { color, alpha };

    /// Counts one sample of each picture. The values are distances in 8-bit levels: from grey for colour, and
    /// from opaque for alpha.
    void add(Part part, double expected, double actual) {
        Tally& tally = tallies_[static_cast<std::size_t>(part)];
        ++tally.samples;
        for (std::size_t side = 0; const double levels : {expected, actual}) {
            tally.present[side] += levels > 1.5 ? 1 : 0;
            tally.marked[side++] += levels > usual_noise ? 1 : 0;
        }
    }

    /// Returns a message such as "only the expected picture has colour", or an empty string if nothing is
    /// lost.
    [[nodiscard]] std::string loss() const;

private:
    /// The counts for colour or for alpha. For each picture, `present` counts the samples that show it at
    /// all, and `marked` those that show it beyond codec noise.
    struct Tally {
        std::int64_t samples = 0;
        std::array<std::int64_t, 2> present{};
        std::array<std::int64_t, 2> marked{};
    };

    std::array<Tally, 2> tallies_;
};

/// The measurements from comparing two pictures or frames of the same size.
struct Measures {
    /// How many pixels or samples were compared, and how many of them differ by more than the tolerance's
    /// levels.
    std::int64_t compared = 0;
    std::int64_t differing = 0;
    Similarity similarity;
    /// A message from `PlaneWatch::loss` if only one picture has colour or transparency. It is otherwise
    /// empty.
    std::string loss;
};

/// How different two pictures may be.
struct Tolerance {
    /// How many 8-bit levels a channel may differ by.
    int levels = 0;
    /// How many pixels may differ by more than `levels`: as a count, or as a percentage of the compared
    /// pixels. The larger allowance applies.
    std::int64_t max_pixels = 0;
    double max_percent = 0;
    /// The least PSNR, in dB, and the least SSIM that pass. If either is set, `levels`, `max_pixels` and
    /// `max_percent` do not decide the result.
    std::optional<double> min_psnr = std::nullopt;
    std::optional<double> min_ssim = std::nullopt;
    /// Areas that are not compared.
    std::vector<Rect> ignored = {}; // NOLINT(readability-redundant-member-init): may be left out of literals
    /// Whether pixels pass that differ only because an edge was smoothed differently.
    bool allows_antialiasing = false;

    [[nodiscard]] bool is_by_similarity() const { return min_psnr || min_ssim; }
    [[nodiscard]] bool accepts(const Measures& measures) const;
    [[nodiscard]] bool ignores(int x, int y) const {
        return std::ranges::any_of(ignored, [x, y](Rect area) { return area.holds(x, y); });
    }
    /// Returns text such as "PSNR 31.20 dB, SSIM 0.9312". It also names any minimum that is missed, and any
    /// loss of colour or alpha.
    [[nodiscard]] std::string text_of(const Measures& measures) const;
};

std::string similarity_text(const Similarity& similarity);

/// Returns the JSON fields `psnr` and `ssim`. JSON has no infinity, so the PSNR of equal pictures is written
/// as null.
Value::Table similarity_fields(const Similarity& similarity);

/// Throws an InputError if the ignored areas left nothing to compare, since that test could never fail.
void require_something_compared(const Measures& measures);

} // namespace seedreel
