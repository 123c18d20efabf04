#include "verify/color_spaces.hpp"

#include "formats/video_format.hpp"

#include <cmath>

namespace seedreel {
namespace {

template <class Function> Vec3 each_channel(Vec3 color, Function function) {
    return {function(std::max(color.x, 0.0)), function(std::max(color.y, 0.0)),
            function(std::max(color.z, 0.0))};
}

/// The shares of three vectors that add up to `sum`, by Cramer's rule.
Vec3 shares_of(const std::array<Vec3, 3>& axes, Vec3 sum) {
    const auto& [a, b, c] = axes;
    return Vec3{dot(sum, cross(b, c)), dot(sum, cross(c, a)), dot(sum, cross(a, b))} *
           (1 / dot(a, cross(b, c)));
}

/// Full red, green and blue in CIE XYZ, with D65 as white.
std::array<Vec3, 3> primaries_of(int tag) {
    using Points = std::array<Vec2, 3>;
    Points points{{{0.64, 0.33}, {0.30, 0.60}, {0.15, 0.06}}};
    if (tag == 5) {
        points[1].x = 0.29;
    } else if (tag == 6 || tag == 7) {
        points = {{{0.63, 0.34}, {0.31, 0.595}, {0.155, 0.07}}};
    } else if (tag == 9) {
        points = {{{0.708, 0.292}, {0.17, 0.797}, {0.131, 0.046}}};
    } else if (tag == 11 || tag == 12) {
        points = {{{0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}}};
    }
    const auto xyz = [](Vec2 point) { return Vec3{point.x, point.y, 1 - point.x - point.y}; };
    const std::array axes{xyz(points[0]), xyz(points[1]), xyz(points[2])};
    const Vec3 shares = shares_of(axes, xyz({0.3127, 0.329}));
    return {axes[0] * shares.x, axes[1] * shares.y, axes[2] * shares.z};
}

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

Vec3 hdr_signal(Vec3 light, int transfer, double white) {
    // The constants are ITU-R BT.2100's, for a display of 1000 cd/m² in HLG.
    return each_channel(
               light * white,
               [transfer](double luminance) {
                   if (transfer == ColorTags::pq) {
                       const double power = std::pow(luminance / 10'000, 0.1593017578125);
                       return std::pow((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power), 78.84375);
                   }
                   const double scene = std::pow(luminance / 1000, 1 / 1.2);
                   return scene <= 1.0 / 12 ? std::sqrt(3 * scene)
                                            : 0.17883277 * std::log(12 * scene - 0.28466892) + 0.55991073;
               }) *
           255;
}

Vec3 in_primaries(Vec3 light, int from, int to) {
    const auto [red, green, blue] = primaries_of(from);
    return shares_of(primaries_of(to), red * light.x + green * light.y + blue * light.z);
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
