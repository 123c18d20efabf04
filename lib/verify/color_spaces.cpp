#include "verify/color_spaces.hpp"

#include "formats/video_format.hpp"
#include "image/color_space.hpp"

#include <cmath>

namespace seedreel {
namespace {

template <class Function> Vec3 each_channel(Vec3 color, Function function) {
    return {function(std::max(color.x, 0.0)), function(std::max(color.y, 0.0)),
            function(std::max(color.z, 0.0))};
}

ColorMatrix xyz_matrix_of(int tag) { return xyz_matrix(chromaticities_of(tag).value_or(Chromaticities{})); }

constexpr double hlg_gamma = 1.2;

double bt2020_luminance(Vec3 light) { return std::max(dot(light, {0.2627, 0.678, 0.0593}), 1e-9); }

} // namespace

Vec3 light_of_sdr(Vec3 signal, Curve709 curve) {
    return each_channel(signal * (1.0 / 255), [curve](double level) {
        if (curve == Curve709::display) {
            return std::pow(level, 2.4);
        }
        return level < 0.081 ? level / 4.5 : std::pow((level + 0.099) / 1.099, 1 / 0.45);
    });
}

Vec3 sdr_signal(Vec3 light, int transfer, Curve709 curve) {
    return each_channel(light,
                        [=](double own) {
                            switch (transfer) {
                            case 4:
                                return std::pow(own, 1 / 2.2);
                            case 5:
                                return std::pow(own, 1 / 2.8);
                            case 8:
                                return own;
                            case 13:
                                return own < 0.0031308 ? 12.92 * own : 1.055 * std::pow(own, 1 / 2.4) - 0.055;
                            default:
                                return curve == Curve709::display
                                           ? std::pow(own, 1 / 2.4)
                                           : std::min(4.5 * own,
                                                      1.099 * std::pow(std::max(own, 0.018), 0.45) - 0.099);
                            }
                        }) *
           255;
}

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

Vec3 through_other_ootf(Vec3 light, HdrCurve written) {
    constexpr int bt2020_primaries = 9;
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

Vec3 in_primaries(Vec3 light, int from, int to) {
    return xyz_matrix_of(to).inverse() * (xyz_matrix_of(from) * light);
}

std::array<Vec3, 3> tone_mapped(Vec3 light) {
    constexpr double peak = 10;
    const double own = std::max({light.x, light.y, light.z, 1e-6});
    const auto hable = [](double x) {
        return (x * (0.15 * x + 0.05) + 0.004) / (x * (0.15 * x + 0.5) + 0.06) - 0.02 / 0.3;
    };
    constexpr double knee = 0.3;
    constexpr double a = -knee * knee * (peak - 1) / (knee * knee - 2 * knee + peak);
    constexpr double b = (knee * knee - 2 * knee * peak + peak) / (peak - 1);
    const double mobius = own <= knee ? own : (b + knee) * (b + knee) / (b - a) * (own + a) / (own + b);
    const double reinhard = own / (own + 1) * (peak + 1) / peak;
    return {light * (hable(own) / hable(peak) / own), light * (mobius / own), light * (reinhard / own)};
}

} // namespace seedreel
