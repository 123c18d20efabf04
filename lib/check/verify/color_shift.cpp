#include "check/verify/color_shift.hpp"

#include <fmt/format.h>
#include <utility>

namespace seedreel {
namespace {

/// Returns the RMS difference between two sets of colour patches, in units of what a codec's noise may reach.
/// That noise is larger in chroma than in luma, and larger where a patch has few pixels. `cell` is the size
/// of a stamp's cell in pixels.
double distance_between(const Patches& a, const Patches& b, double cell) {
    const double luma_noise = 2.5 + 12 / cell;
    const double chroma_noise = 4 + 50 / cell;
    double sum = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        const Vec3 error = bt709.to_yuv(a[i] - b[i]);
        const Vec3 scaled{error.x / luma_noise, error.y / chroma_noise, error.z / chroma_noise};
        sum += dot(scaled, scaled);
    }
    return std::sqrt(sum / static_cast<double>(a.size()));
}

/// Estimates a tone curve from the grey patches in `seen`, and returns the `plain` patches with that curve
/// applied. It returns nothing unless the curve only compresses highlights. A tone mapper scales each colour
/// by the gain of its brightest channel.
std::optional<Patches> under_seen_tone_curve(const Patches& seen, const Patches& plain) {
    constexpr std::size_t first_grey = 6;
    const auto gain = [&](std::size_t patch) { return bt709.to_yuv(seen[patch]).x / plain[patch].x; };
    Patches expected;
    for (std::size_t i = first_grey; i < seen.size(); ++i) {
        expected[i] = plain[i] * gain(i);
        if (i > first_grey && (gain(i) > 1.15 * gain(i - 1) || expected[i].x < expected[i - 1].x + 10)) {
            return std::nullopt;
        }
    }
    // A colour's brightest channel is usually as bright as the last grey, and then it has that grey's gain.
    // Otherwise, the curve at that level is known only to lie between flat and proportional.
    const double grey_gain = gain(seen.size() - 1);
    for (std::size_t i = 0; i < first_grey; ++i) {
        const double level_gain = expected.back().x / std::max({plain[i].x, plain[i].y, plain[i].z});
        const double best_gain = dot(seen[i], plain[i]) / dot(plain[i], plain[i]);
        expected[i] = within_gamut(plain[i] * std::clamp(best_gain, std::min(level_gain, grey_gain),
                                                         std::max(level_gain, grey_gain)));
    }
    return expected;
}

/// Returns how far the seen patches are from the nearest valid tone mapping of an HDR video, in the units of
/// `distance_between`.
double distance_from_tone_mapping(const Patches& seen, const Patches& plain, double cell) {
    std::vector<Patches> readings = patches_with_mismatched_ootf();
    readings.push_back(plain);
    double nearest = HUGE_VAL;
    for (const Patches& reading : readings) {
        if (const auto toned = under_seen_tone_curve(seen, reading)) {
            nearest = std::min(nearest, distance_between(*toned, seen, cell));
        }
    }
    return nearest;
}

std::string worst_patch_text(const Patches& expected, const Patches& seen) {
    std::size_t worst = 0;
    for (std::size_t i = 0; i < seen.size(); ++i) {
        worst = length(seen[i] - expected[i]) > length(seen[worst] - expected[worst]) ? i : worst;
    }
    return fmt::format("for one of the stamp's colours, expected {}, found {}",
                       color_text(nearest_color(expected[worst])), color_text(nearest_color(seen[worst])));
}

/// Returns a remark on how the file's tags may explain a mix-up of YCbCr matrices, to append to the fault's
/// text. The result is empty if the tags explain nothing.
std::string remark_on_tags(const VideoFrame& frame, MatrixMistake mistake) {
    const auto is_601 = [](int matrix) { return matrix == 5 || matrix == 6; };
    const int codecs = frame.picture->tags().matrix;
    if (mistake == MatrixMistake::none) {
        return "";
    }
    if (!frame.picture->has_matrix_tag()) {
        return mistake == MatrixMistake::bt601_read_as_bt709
                   ? " (the file has no matrix tag; to read it as BT.601, add --assume bt601)"
                   : "";
    }
    if (frame.containers_matrix != ColorTags::unspecified &&
        is_601(frame.containers_matrix) != is_601(codecs)) {
        return fmt::format(" (the container and the codec disagree: one says {}, and the other {})",
                           is_601(codecs) ? "BT.709" : "BT.601", is_601(codecs) ? "BT.601" : "BT.709");
    }
    return "";
}

} // namespace

std::optional<PictureFault> ColorJudge::fault_in(const VideoFrame& frame, const FoundStamp& stamp) {
    if (const ColorTags tags = frame.picture->tags(); std::exchange(tags_, tags) != tags) {
        theories_ = color_theories(tags);
    }
    Patches seen;
    for (std::size_t i = 0; i < seen.size(); ++i) {
        const Bounds patch = patch_bounds(i);
        seen[i] = within_gamut(
            color_around(*frame.picture, stamp.placement, patch.corner + patch.size * 0.5, patch.size.x / 4));
    }
    const double cell = std::abs(stamp.placement.cell.x);
    // `error` is the distance from the patches to the nearest correct conversion, and `misfit` is the
    // distance to the nearest known mistake.
    double error = was_hdr_ && !tags_->is_hdr()
                       ? distance_from_tone_mapping(seen, theories_.front().patches, cell)
                       : HUGE_VAL;
    double misfit = HUGE_VAL;
    const ColorTheory* mistake = nullptr;
    for (const ColorTheory& theory : theories_) {
        const double distance = distance_between(theory.patches, seen, cell);
        if (!theory.fault) {
            error = std::min(error, distance);
        } else if (distance < misfit) {
            misfit = distance;
            mistake = &theory;
        }
    }
    // Tone mappers put SDR's white at over half of the signal's range, however bright they take the peak to
    // be.
    constexpr double darkest_white = 0.4;
    if (const double white = bt709.to_yuv(seen.back()).x / patch_colors.back().g;
        was_hdr_ && !tags_->is_hdr() && white < darkest_white) {
        return PictureFault{
            FaultKind::hdr,
            fmt::format("tone mapped far too dark: white is at level {:.0f} of 255", 255 * white)};
    }
    if (misfit < 0.6 * error && misfit < 2 && error > 0.3) {
        return PictureFault{*mistake->fault, mistake->state + remark_on_tags(frame, mistake->matrix_mistake),
                            error > 2, mistake->state};
    }
    if (tags_->is_hdr() && frame.picture->sample_format().bits <= 8) {
        return PictureFault{FaultKind::hdr, "HDR with only 8 bits, which causes banding; HDR needs 10 bits",
                            true, "8 bits"};
    }
    // An encoder at a very low bitrate shifts small patches in no pattern, and may spoil a whole key frame.
    if (error < 1 + 12 / (cell * cell)) {
        return std::nullopt;
    }
    return PictureFault{FaultKind::color,
                        "shifted in colour, from an unknown cause: " +
                            worst_patch_text(theories_.front().patches, seen),
                        error > 4};
}

} // namespace seedreel
