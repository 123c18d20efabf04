#include "check/compare/tolerance.hpp"

#include "core/base/error.hpp"

#include <fmt/format.h>

namespace seedreel {

std::string PlaneWatch::loss() const {
    for (std::size_t part = 0; part < tallies_.size(); ++part) {
        const Tally& tally = tallies_[part];
        for (std::size_t side = 0; side < 2; ++side) {
            // An encoder may drop a speck of colour.
            if (tally.marked[side] * 1000 > tally.samples && tally.present[1 - side] == 0) {
                return fmt::format("only the {} picture has {}", side == 0 ? "expected" : "actual",
                                   part == 0 ? "colour" : "transparency");
            }
        }
    }
    return {};
}

bool Tolerance::accepts(const Measures& measures) const {
    if (is_by_similarity()) {
        return measures.loss.empty() && measures.similarity.psnr() >= min_psnr.value_or(-HUGE_VAL) &&
               measures.similarity.ssim() >= min_ssim.value_or(-1);
    }
    const double allowed = max_percent * static_cast<double>(measures.compared) / 100;
    return measures.differing <= std::max(max_pixels, floor_to_long(allowed + 1e-6));
}

std::string Tolerance::text_of(const Measures& measures) const {
    const auto shortfall = [](double value, std::optional<double> least) {
        return least && value < *least ? fmt::format(" (below {})", *least) : "";
    };
    const Similarity& similarity = measures.similarity;
    return fmt::format("PSNR {:.2f} dB{}, SSIM {:.4f}{}{}", similarity.psnr(),
                       shortfall(similarity.psnr(), min_psnr), similarity.ssim(),
                       shortfall(similarity.ssim(), min_ssim),
                       measures.loss.empty() ? "" : "; " + measures.loss);
}

std::string similarity_text(const Similarity& similarity) {
    return Tolerance().text_of({0, 0, similarity, ""});
}

Value::Table similarity_fields(const Similarity& similarity) {
    return {{"psnr", similarity.psnr()}, {"ssim", similarity.ssim()}};
}

void require_something_compared(const Measures& measures) {
    if (measures.compared == 0) {
        throw InputError("--ignore", "the areas cover a whole picture, so nothing of it would be compared");
    }
}

} // namespace seedreel
