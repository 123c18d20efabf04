#include "core/image/color_space.hpp"

#include "core/image/srgb.hpp"

#include <numbers>
#include <vector>

namespace seedreel {
namespace {

constexpr Chromaticities cie_xyz{{1, 0}, {0, 1}, {0, 0}, {1.0 / 3, 1.0 / 3}};

/// Returns whether two sets of chromaticities are nearly equal. The tolerance is needed because files round
/// them, and some take D65 from an older table.
bool are_alike(const Chromaticities& a, const Chromaticities& b) {
    return std::ranges::all_of(
        std::array{a.red - b.red, a.green - b.green, a.blue - b.blue, a.white - b.white},
        [](Vec2 difference) { return length(difference) < 0.001; });
}

Vec3 xyz_of(Vec2 point) { return {point.x, point.y, 1 - point.x - point.y}; }

/// Returns the Bradford transform, which maps one white to another in CIE XYZ.
ColorMatrix white_adaptation(Vec2 from, Vec2 to) {
    constexpr ColorMatrix cones{
        {{{0.8951, -0.7502, 0.0389}, {0.2664, 1.7135, -0.0685}, {-0.1614, 0.0367, 1.0296}}}};
    const Vec3 a = cones * (xyz_of(from) * (1 / from.y));
    const Vec3 b = cones * (xyz_of(to) * (1 / to.y));
    return cones.inverse() * ColorMatrix::diagonal({b.x / a.x, b.y / a.y, b.z / a.z}) * cones;
}

/// Computes `pow` with the same result on every machine. Returns 0 for a base that is not positive.
double raised_to(double base, double exponent) {
    if (base <= 0) {
        return 0;
    }
    // The logarithm of the mantissa m is the series for 2 atanh((m - 1) / (m + 1)).
    int octaves = 0;
    const double mantissa = std::frexp(base, &octaves);
    const double ratio = (mantissa - 1) / (mantissa + 1);
    double series = 0;
    for (int term = 21; term > 0; term -= 2) {
        series = series * ratio * ratio + 1.0 / term;
    }
    return power_of_two(exponent * (octaves + 2 * ratio * series / std::numbers::ln2));
}

/// Applies the colour space's transfer function to a signal from 0 to 1, and returns linear light with the
/// reference white at 1. For HLG it returns scene light, with the peak at 1. The constants of PQ and HLG are
/// from ITU-R BT.2100.
double linearized(double signal, const ColorSpace& space) {
    switch (space.transfer) {
    case ColorSpace::Transfer::gamma:
        return raised_to(signal, space.exponent);
    case ColorSpace::Transfer::logarithmic:
        return signal > 0 ? raised_to(10, (signal - 1) * space.exponent) : 0;
    case ColorSpace::Transfer::pq: {
        const double root = raised_to(signal, 1 / 78.84375);
        return raised_to((root - 0.8359375) / (18.8515625 - 18.6875 * root), 1 / 0.1593017578125) * 10'000 /
               hdr_reference_white;
    }
    case ColorSpace::Transfer::hlg:
        return signal <= 0.5
                   ? signal * signal / 3
                   : (raised_to(std::numbers::e, (signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
    case ColorSpace::Transfer::srgb:
        break;
    }
    return signal <= 0.04045 ? signal / 12.92 : raised_to((signal + 0.055) / 1.055, 2.4);
}

/// Returns a table of the linear light for each stored value from 0 to `highest`.
std::vector<double> linear_table(const ColorSpace& space, int highest) {
    const double step = (highest + 1) / 256.0;
    std::vector<double> table;
    for (int value = 0; value <= highest; ++value) {
        const double signal = space.has_full_range ? 1.0 * value / highest : (value / step - 16) / 219;
        table.push_back(linearized(saturate(signal), space));
    }
    return table;
}

/// Converts HLG scene light to display light, with the reference white at 1. This is BT.2100's OOTF for a
/// display of 1000 cd/m², which scales scene light by a power of its luminance.
Vec3 hlg_display_light(Vec3 scene) {
    return scene * (raised_to(dot(scene, {0.2627, 0.678, 0.0593}), 0.2) * 1000 / hdr_reference_white);
}

} // namespace

std::optional<Chromaticities> chromaticities_of(int code) {
    constexpr Vec2 illuminant_c{0.31, 0.316};
    switch (code) {
    case 1: // BT.709
        return Chromaticities{};
    case 4: // BT.470 System M
        return Chromaticities{{0.67, 0.33}, {0.21, 0.71}, {0.14, 0.08}, illuminant_c};
    case 5: // BT.601, 625 lines
        return Chromaticities{.green = {0.29, 0.60}};
    case 6: // BT.601, 525 lines
    case 7: // SMPTE 240M
        return Chromaticities{{0.63, 0.34}, {0.31, 0.595}, {0.155, 0.07}};
    case 8: // Film
        return Chromaticities{{0.681, 0.319}, {0.243, 0.692}, {0.145, 0.049}, illuminant_c};
    case 9: // BT.2020
        return Chromaticities{{0.708, 0.292}, {0.17, 0.797}, {0.131, 0.046}};
    case 10:
        return cie_xyz;
    case 11: // DCI P3
        return Chromaticities{{0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}, {0.314, 0.351}};
    case 12: // Display P3
        return Chromaticities{{0.68, 0.32}, {0.265, 0.69}, {0.15, 0.06}};
    case 22: // EBU Tech 3213
        return Chromaticities{{0.63, 0.34}, {0.295, 0.605}, {0.155, 0.077}};
    default:
        return std::nullopt;
    }
}

ColorMatrix ColorMatrix::operator*(const ColorMatrix& first) const {
    return {{*this * first.columns[0], *this * first.columns[1], *this * first.columns[2]}};
}

ColorMatrix ColorMatrix::inverse() const {
    const auto& [a, b, c] = columns;
    const double scale = 1 / dot(a, cross(b, c));
    const Vec3 top = cross(b, c) * scale;
    const Vec3 middle = cross(c, a) * scale;
    const Vec3 bottom = cross(a, b) * scale;
    return {{{{top.x, middle.x, bottom.x}, {top.y, middle.y, bottom.y}, {top.z, middle.z, bottom.z}}}};
}

ColorMatrix xyz_matrix(const Chromaticities& primaries) {
    const ColorMatrix axes{{xyz_of(primaries.red), xyz_of(primaries.green), xyz_of(primaries.blue)}};
    return axes * ColorMatrix::diagonal(axes.inverse() * (xyz_of(primaries.white) * (1 / primaries.white.y)));
}

std::optional<ColorMatrix> srgb_matrix(const Chromaticities& primaries) {
    constexpr Chromaticities srgb;
    if (are_alike(primaries, srgb)) {
        return std::nullopt;
    }
    // Values in CIE XYZ are absolute, so their nominal white says nothing about the scene's.
    const Vec2 white = are_alike(primaries, cie_xyz) ? srgb.white : primaries.white;
    const ColorMatrix matrix =
        xyz_matrix(srgb).inverse() * white_adaptation(white, srgb.white) * xyz_matrix(primaries);
    const bool is_usable =
        std::ranges::all_of(matrix.columns, [](Vec3 column) { return length(column) < 100; });
    // Photoshop gives sRGB's primaries adapted to D50, which the adaptation here undoes.
    const bool is_identity = std::ranges::equal(matrix.columns, ColorMatrix::diagonal({1, 1, 1}).columns,
                                                [](Vec3 a, Vec3 b) { return length(a - b) < 0.002; });
    return is_usable && !is_identity ? std::optional(matrix) : std::nullopt;
}

std::optional<ColorSpace> ColorSpace::from_codes(int primaries, int transfer) {
    constexpr int unspecified = 2;
    const auto points = primaries == unspecified ? Chromaticities{} : chromaticities_of(primaries);
    if (!points || transfer < 1 || transfer == 3 || transfer > 18) {
        return std::nullopt;
    }
    switch (transfer) {
    case 4:
        return ColorSpace{*points, Transfer::gamma, 2.2};
    case 5:
        return ColorSpace{*points, Transfer::gamma, 2.8};
    case 8:
        return ColorSpace{*points, Transfer::gamma, 1};
    case 9:
        return ColorSpace{*points, Transfer::logarithmic, 2};
    case 10:
        return ColorSpace{*points, Transfer::logarithmic, 2.5};
    case 16:
        return ColorSpace{*points, Transfer::pq};
    case 17:
        return ColorSpace{*points, Transfer::gamma, 2.6};
    case 18:
        return ColorSpace{*points, Transfer::hlg};
    default:
        // The other codes are sRGB, and BT.709 and its relatives. Those count as sRGB too, because seedreel
        // writes sRGB levels unchanged to BT.709 video.
        return ColorSpace{*points};
    }
}

void ColorSpace::convert_to_srgb(std::span<Color> pixels, std::span<const std::uint16_t> deep) const {
    const std::optional<ColorMatrix> matrix = srgb_matrix(primaries);
    if (!matrix && transfer == Transfer::srgb && has_full_range) {
        return;
    }
    const std::vector<double> table = linear_table(*this, deep.empty() ? UINT8_MAX : UINT16_MAX);
    const bool is_hdr = transfer == Transfer::pq || transfer == Transfer::hlg;
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        Color& pixel = pixels[i];
        Vec3 light = deep.empty() ? Vec3{table[pixel.r], table[pixel.g], table[pixel.b]}
                                  : Vec3{table[deep[4 * i]], table[deep[4 * i + 1]], table[deep[4 * i + 2]]};
        light = transfer == Transfer::hlg ? hlg_display_light(light) : light;
        light = matrix ? *matrix * light : light;
        if (is_hdr) {
            // A highlight is dimmed as a whole, since clipping each channel would change its hue.
            light = light * (1 / std::max({light.x, light.y, light.z, 1.0}));
        }
        pixel = {level_of(light.x), level_of(light.y), level_of(light.z), pixel.a};
    }
}

} // namespace seedreel
