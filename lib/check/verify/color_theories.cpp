// This file predicts what correct and mistaken colour conversions make of the stamp's patches. Signals run
// from 0 to 255, and linear light has SDR's white at 1.

#include "check/verify/color_theories.hpp"

#include "core/base/math.hpp"
#include "core/image/color_space.hpp"
#include "io/decode/decoded_frame.hpp"
#include "io/video/video_format.hpp"

#include <array>
#include <cmath>
#include <fmt/format.h>

namespace seedreel {
namespace {

/// The two ways in which converters read BT.709's transfer function: as a display does, or by undoing a
/// camera's curve.
enum class Curve709 : std::uint8_t { display, camera };

/// The HDR transfer functions. BT.2100's OOTF for HLG scales a colour by a power of its luminance. FFmpeg's
/// zscale by default applies the power to each channel instead, and so did seedreel 1.1.
enum class HdrCurve : std::uint8_t { pq, hlg, hlg_per_channel };

template <class Function> Vec3 each_channel(Vec3 color, Function function) {
    return {function(std::max(color.x, 0.0)), function(std::max(color.y, 0.0)),
            function(std::max(color.z, 0.0))};
}

ColorMatrix xyz_matrix_of(int tag) { return xyz_matrix(chromaticities_of(tag).value_or(Chromaticities{})); }

constexpr int bt2020_primaries = 9;
constexpr int p3_primaries = 12;
constexpr double hlg_gamma = 1.2;

double bt2020_luminance(Vec3 light) { return std::max(dot(light, {0.2627, 0.678, 0.0593}), 1e-9); }

Vec3 light_of_sdr(Vec3 signal, Curve709 curve) {
    return each_channel(signal * (1.0 / 255), [curve](double level) {
        if (curve == Curve709::display) {
            return std::pow(level, 2.4);
        }
        return level < 0.081 ? level / 4.5 : std::pow((level + 0.099) / 1.099, 1 / 0.45);
    });
}

/// Encodes linear light as an SDR signal. `transfer` is an H.273 transfer code. For BT.709 and similar codes,
/// `curve` chooses the function.
Vec3 sdr_signal(Vec3 light, int transfer, Curve709 curve) {
    return each_channel(
               light,
               [=](double linear) {
                   switch (transfer) {
                   case 4:
                       return std::pow(linear, 1 / 2.2);
                   case 5:
                       return std::pow(linear, 1 / 2.8);
                   case 8:
                       return linear;
                   case 13:
                       return linear < 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
                   default:
                       return curve == Curve709::display
                                  ? std::pow(linear, 1 / 2.4)
                                  : std::min(4.5 * linear,
                                             1.099 * std::pow(std::max(linear, 0.018), 0.45) - 0.099);
                   }
               }) *
           255;
}

/// Encodes linear light as an HDR signal. `white` is the luminance of SDR's white, in cd/m².
Vec3 hdr_signal(Vec3 light, HdrCurve curve, double white) {
    // The constants are ITU-R BT.2100's, for a display of 1000 cd/m² in HLG.
    if (curve == HdrCurve::pq) {
        return each_channel(light * (white / 10'000), [](double share) {
            const double power = std::pow(share, 0.1593017578125);
            return 255 * std::pow((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power), 78.84375);
        });
    }
    const Vec3 display = light * (white / 1000);
    const Vec3 scene =
        curve == HdrCurve::hlg
            ? display * std::pow(bt2020_luminance(display), 1 / hlg_gamma - 1)
            : each_channel(display, [](double share) { return std::pow(share, 1 / hlg_gamma); });
    return each_channel(scene, [](double share) {
        return 255 * (share <= 1.0 / 12 ? std::sqrt(3 * share)
                                        : 0.17883277 * std::log(12 * share - 0.28466892) + 0.55991073);
    });
}

/// Converts linear light between the primaries of two H.273 codes. An unknown code counts as BT.709.
Vec3 in_primaries(Vec3 light, int from, int to) {
    return xyz_matrix_of(to).inverse() * (xyz_matrix_of(from) * light);
}

/// Returns the linear BT.709 light that results from writing `light` as HLG with the OOTF `written`, and
/// reading it with the other OOTF.
Vec3 through_other_ootf(Vec3 light, HdrCurve written) {
    const Vec3 wide = in_primaries(light, ColorTags::bt709, bt2020_primaries);
    Vec3 read;
    if (written == HdrCurve::hlg) {
        read = each_channel(wide, [](double level) { return std::pow(level, hlg_gamma); }) *
               std::pow(bt2020_luminance(wide), 1 - hlg_gamma);
    } else {
        const Vec3 scene = each_channel(wide, [](double level) { return std::pow(level, 1 / hlg_gamma); });
        read = scene * std::pow(bt2020_luminance(scene), hlg_gamma - 1);
    }
    return in_primaries(read, bt2020_primaries, ColorTags::bt709);
}

/// Returns the results of FFmpeg's hable, mobius and reinhard tone mappers for a linear colour, with their
/// default settings.
std::array<Vec3, 3> tone_mapped(Vec3 light) {
    constexpr double peak = 10;
    const double brightest = std::max({light.x, light.y, light.z, 1e-6});
    const auto hable = [](double x) {
        return (x * (0.15 * x + 0.05) + 0.004) / (x * (0.15 * x + 0.5) + 0.06) - 0.02 / 0.3;
    };
    constexpr double knee = 0.3;
    constexpr double a = -knee * knee * (peak - 1) / (knee * knee - 2 * knee + peak);
    constexpr double b = (knee * knee - 2 * knee * peak + peak) / (peak - 1);
    const double mobius =
        brightest <= knee ? brightest : (b + knee) * (b + knee) / (b - a) * (brightest + a) / (brightest + b);
    const double reinhard = brightest / (brightest + 1) * (peak + 1) / peak;
    return {light * (hable(brightest) / hable(peak) / brightest), light * (mobius / brightest),
            light * (reinhard / brightest)};
}

using Conversion = std::function<Vec3(Vec3)>;

constexpr std::array both_curves{Curve709::display, Curve709::camera};
/// The luminances at which BT.2408 and FFmpeg put SDR's white in HDR, in cd/m².
constexpr std::array hdr_whites{hdr_reference_white, 100.0};

Conversion to_sdr(int primaries, int transfer, Curve709 curve) {
    return [=](Vec3 color) {
        return sdr_signal(in_primaries(light_of_sdr(color, curve), ColorTags::bt709, primaries), transfer,
                          curve);
    };
}

/// Returns the curves that converters use for an HDR transfer code, with the standard curve first.
std::vector<HdrCurve> hdr_curves(int transfer) {
    return transfer == ColorTags::pq ? std::vector{HdrCurve::pq}
                                     : std::vector{HdrCurve::hlg, HdrCurve::hlg_per_channel};
}

/// Returns the linear light that a converter reads from an HDR video of an SDR colour. `mismatched` is the
/// HLG curve that the video was written with, if the converter uses the other one.
Vec3 light_from_hdr(Vec3 color, std::optional<HdrCurve> mismatched) {
    const Vec3 light = light_of_sdr(color, Curve709::display);
    return mismatched ? through_other_ootf(light, *mismatched) : light;
}
constexpr std::array<std::optional<HdrCurve>, 3> ootf_mismatches{std::nullopt, HdrCurve::hlg,
                                                                 HdrCurve::hlg_per_channel};

/// Returns a conversion for each way in which FFmpeg's tone mappers may turn an HDR video into SDR.
std::vector<Conversion> tone_mappings() {
    std::vector<Conversion> conversions;
    for (const auto mismatched : ootf_mismatches) {
        for (const double white : hdr_whites) {
            for (std::size_t method = 0; method < 3; ++method) {
                conversions.emplace_back([=](Vec3 color) {
                    const Vec3 light = light_from_hdr(color, mismatched) * (hdr_reference_white / white);
                    return sdr_signal(tone_mapped(light)[method], ColorTags::bt709, Curve709::display);
                });
            }
        }
    }
    return conversions;
}

Conversion from_hdr(std::optional<HdrCurve> mismatched) {
    return [=](Vec3 color) {
        return sdr_signal(light_from_hdr(color, mismatched), ColorTags::bt709, Curve709::display);
    };
}

Patches converted_patches(const Conversion& convert) {
    Patches patches;
    std::ranges::transform(patch_colors, patches.begin(), [&](Color patch) {
        return convert(
            {static_cast<double>(patch.r), static_cast<double>(patch.g), static_cast<double>(patch.b)});
    });
    return patches;
}

Conversion to_hdr(int primaries, HdrCurve curve, double white) {
    return [=](Vec3 color) {
        return hdr_signal(in_primaries(light_of_sdr(color, Curve709::display), ColorTags::bt709, primaries),
                          curve, white);
    };
}

const char* primaries_name(int tag) {
    return tag == bt2020_primaries ? "BT.2020" : (tag == ColorTags::bt709 ? "BT.709" : "Display P3");
}

class Theories {
public:
    explicit Theories(ColorTags tags) : tags_(tags) {
        // Players treat the primaries of standard definition as BT.709's, and most files with those tags mean
        // BT.709's.
        const bool is_wide =
            tags.primaries == bt2020_primaries || tags.primaries == 11 || tags.primaries == p3_primaries;
        tags_.primaries =
            !is_wide ? ColorTags::bt709 : (tags.primaries == 11 ? p3_primaries : tags.primaries);
        tags.is_hdr() ? add_for_hdr() : add_for_sdr();
    }

    std::vector<ColorTheory> all;

private:
    void add(std::optional<FaultKind> fault, const std::string& state, const Conversion& convert) {
        all.push_back(
            {fault, state, converted_patches([&](Vec3 color) { return within_gamut(convert(color)); })});
    }

    void add_right(const Conversion& convert) { add(std::nullopt, "", convert); }

    /// Adds a theory of wrong tags twice: with the right YCbCr matrix, and with BT.709's and BT.2020's
    /// confused. Where other tags are wrong, the matrix tag often is too.
    void add_mistagged(FaultKind fault, const std::string& state, const Conversion& convert) {
        add(fault, state, convert);
        const bool says_2020 = tags_.matrix == bt2020_primaries;
        add(fault, state, [&](Vec3 color) {
            return (says_2020 ? bt2020 : bt709).to_rgb((says_2020 ? bt709 : bt2020).to_yuv(convert(color)));
        });
    }

    [[nodiscard]] std::string in_other_primaries(int content) const {
        return fmt::format("in the primaries of {}, and shown as {}", primaries_name(content),
                           primaries_name(tags_.primaries));
    }

    void add_for_sdr() {
        for (const Curve709 curve : both_curves) {
            add_right(to_sdr(tags_.primaries, ColorTags::bt709, curve));
            add_right(to_sdr(tags_.primaries, tags_.transfer, curve));
            for (const int content : {ColorTags::bt709, p3_primaries, bt2020_primaries}) {
                if (content != tags_.primaries) {
                    add_mistagged(FaultKind::primaries, in_other_primaries(content),
                                  to_sdr(content, ColorTags::bt709, curve));
                }
            }
        }
        add_shifts(to_sdr(tags_.primaries, ColorTags::bt709, Curve709::display));
        if (tags_.primaries == ColorTags::bt709) {
            add_ways_to_bt709();
        }
        for (const int transfer : {ColorTags::pq, ColorTags::hlg}) {
            for (const double white : hdr_whites) {
                const auto state =
                    fmt::format("HDR in {}, shown as SDR", transfer == ColorTags::pq ? "PQ" : "HLG");
                for (const HdrCurve curve : hdr_curves(transfer)) {
                    add_mistagged(FaultKind::hdr, state, to_hdr(bt2020_primaries, curve, white));
                    add(FaultKind::hdr, state, to_hdr(ColorTags::bt709, curve, white));
                }
            }
        }
    }

    void add_ways_to_bt709() {
        for (const int other : {5, 6}) {
            for (const Curve709 curve : both_curves) {
                add_right(to_sdr(other, ColorTags::bt709, curve));
            }
            add_shifts(to_sdr(other, ColorTags::bt709, Curve709::display));
        }
        // Accept a round trip through other primaries. A smaller gamut clips some colours, and the two
        // converters may read the curve differently.
        for (const int other : {5, 6, p3_primaries, bt2020_primaries}) {
            for (const Curve709 curve : both_curves) {
                add_right([=](Vec3 color) {
                    const Vec3 light =
                        light_of_sdr(to_sdr(other, ColorTags::bt709, Curve709::display)(color), curve);
                    return sdr_signal(in_primaries(light, other, ColorTags::bt709), ColorTags::bt709, curve);
                });
            }
        }
        for (const auto mismatched : ootf_mismatches) {
            add_right(from_hdr(mismatched));
        }
        for (const Conversion& convert : tone_mappings()) {
            add_right(convert);
        }
    }

    void add_for_hdr() {
        const int other_transfer = tags_.transfer == ColorTags::pq ? ColorTags::hlg : ColorTags::pq;
        const int other_primaries = tags_.primaries == bt2020_primaries ? ColorTags::bt709 : bt2020_primaries;
        for (const double white : hdr_whites) {
            for (const HdrCurve curve : hdr_curves(tags_.transfer)) {
                add_right(to_hdr(tags_.primaries, curve, white));
                add_mistagged(FaultKind::primaries, in_other_primaries(other_primaries),
                              to_hdr(other_primaries, curve, white));
            }
            for (const HdrCurve curve : hdr_curves(other_transfer)) {
                add(FaultKind::hdr,
                    other_transfer == ColorTags::pq ? "PQ, tagged as HLG" : "HLG, tagged as PQ",
                    to_hdr(tags_.primaries, curve, white));
            }
        }
        for (const Conversion& convert : tone_mappings()) {
            add_mistagged(FaultKind::hdr, "tone-mapped to SDR, and still tagged as HDR", convert);
        }
        for (const int content : {ColorTags::bt709, bt2020_primaries}) {
            add_mistagged(FaultKind::hdr, "SDR, tagged as HDR",
                          to_sdr(content, ColorTags::bt709, Curve709::display));
        }
        for (const HdrCurve curve : hdr_curves(tags_.transfer)) {
            add_shifts(to_hdr(tags_.primaries, curve, hdr_reference_white));
        }
    }

    /// Adds the theories in which the correct conversion `convert` is followed by a mistake of matrix, range
    /// or channel order.
    void add_shifts(const Conversion& convert) {
        using Change = std::pair<const char*, Vec3 (*)(Vec3)>;
        // `matrices` and `ranges` change YCbCr that was made with BT.709 and will be read with it.
        // `matrices` is in the order of `MatrixMistake`.
        static constexpr std::array<Change, 3> matrices{{
            {"", [](Vec3 yuv) { return yuv; }},
            {"BT.601 read as BT.709", [](Vec3 yuv) { return bt601.to_yuv(bt709.to_rgb(yuv)); }},
            {"BT.709 read as BT.601", [](Vec3 yuv) { return bt709.to_yuv(bt601.to_rgb(yuv)); }},
        }};
        static constexpr std::array<Change, 3> ranges{{
            {"", [](Vec3 yuv) { return yuv; }},
            {"limited range read as full",
             [](Vec3 yuv) { return Vec3{16 + yuv.x * 219 / 255, yuv.y * 224 / 255, yuv.z * 224 / 255}; }},
            {"full range read as limited",
             [](Vec3 yuv) { return Vec3{(yuv.x - 16) * 255 / 219, yuv.y * 255 / 224, yuv.z * 255 / 224}; }},
        }};
        // `swaps` change RGB.
        static constexpr std::array<Change, 7> swaps{{
            {"the red and blue channels swapped", [](Vec3 c) { return Vec3{c.z, c.y, c.x}; }},
            {"the red and green channels swapped", [](Vec3 c) { return Vec3{c.y, c.x, c.z}; }},
            {"the green and blue channels swapped", [](Vec3 c) { return Vec3{c.x, c.z, c.y}; }},
            {"the channels swapped to GBR", [](Vec3 c) { return Vec3{c.y, c.z, c.x}; }},
            {"the channels swapped to BRG", [](Vec3 c) { return Vec3{c.z, c.x, c.y}; }},
            {"the U and V channels swapped",
             [](Vec3 c) { return bt709.to_rgb({bt709.to_yuv(c).x, bt709.to_yuv(c).z, bt709.to_yuv(c).y}); }},
            {"a loss of chroma", [](Vec3 c) { return bt709.to_rgb({bt709.to_yuv(c).x, 0, 0}); }},
        }};
        const auto add_shift = [&](Words names, MatrixMistake matrix_mistake, const Conversion& change) {
            std::erase(names, "");
            if (!names.empty()) {
                add(FaultKind::color, "shifted in colour, probably by " + joined(names, " and "),
                    [&](Vec3 color) { return change(convert(color)); });
                all.back().matrix_mistake = matrix_mistake;
            }
        };
        for (std::size_t index = 0; index < matrices.size(); ++index) {
            const Change& matrix = matrices[index];
            for (const Change& range : ranges) {
                add_shift({matrix.first, range.first}, static_cast<MatrixMistake>(index), [&](Vec3 color) {
                    return bt709.to_rgb(range.second(matrix.second(bt709.to_yuv(color))));
                });
            }
        }
        for (const Change& swap : swaps) {
            add_shift({swap.first}, MatrixMistake::none, swap.second);
        }
    }

    ColorTags tags_;
};

} // namespace

Vec3 within_gamut(Vec3 signal) {
    return {std::clamp(signal.x, 0.0, 255.0), std::clamp(signal.y, 0.0, 255.0),
            std::clamp(signal.z, 0.0, 255.0)};
}

std::vector<ColorTheory> color_theories(ColorTags tags) { return Theories(tags).all; }

std::vector<Patches> patches_with_mismatched_ootf() {
    return {converted_patches(from_hdr(HdrCurve::hlg)),
            converted_patches(from_hdr(HdrCurve::hlg_per_channel))};
}

} // namespace seedreel
