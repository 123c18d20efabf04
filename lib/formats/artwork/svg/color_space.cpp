#include "formats/artwork/svg/color_space.hpp"

#include <array>

namespace seedreel::svg {
namespace {

/// A matrix is three rows.
using Matrix3 = std::array<Vec3, 3>;

Vec3 times(const Matrix3& matrix, Vec3 v) {
    return {dot(matrix[0], v), dot(matrix[1], v), dot(matrix[2], v)};
}

/// The vector that the matrix takes to `v`.
Vec3 solved(const Matrix3& matrix, Vec3 v) {
    const auto [a, b, c] = matrix;
    return (cross(b, c) * v.x + cross(c, a) * v.y + cross(a, b) * v.z) * (1 / dot(a, cross(b, c)));
}

Vec3 scaled(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
Vec3 divided(Vec3 a, Vec3 b) { return {a.x / b.x, a.y / b.y, a.z / b.z}; }
template <class Function> Vec3 each_of(Vec3 v, Function function) {
    return {function(v.x), function(v.y), function(v.z)};
}

/// A power that keeps the sign of `x`, and has the same bits on every machine.
double signed_power(double x, double exponent) {
    const double logarithm =
        bisect(-64, 64, [x](double guess) { return power_of_two(guess) >= std::abs(x); });
    return std::copysign(power_of_two(logarithm * exponent), x);
}

constexpr Vec3 xyz_of(double x, double y) { return {x / y, 1, (1 - x - y) / y}; }
constexpr Vec3 d65 = xyz_of(0.3127, 0.3290);
constexpr Vec3 d50 = xyz_of(0.3457, 0.3585);

/// Bradford's chromatic adaptation.
Vec3 adapted(Vec3 xyz, Vec3 from, Vec3 to) {
    constexpr Matrix3 cones{
        {{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}};
    return solved(cones, scaled(times(cones, xyz), divided(times(cones, to), times(cones, from))));
}

/// A transfer function: a straight line up to the encoded value `knee`, and a power above it.
struct Transfer {
    double gamma = 1;
    double offset = 0;
    double slope = 1;
    double knee = 0;

    [[nodiscard]] double decode(double value) const {
        return std::abs(value) <= knee
                   ? value / slope
                   : signed_power((value + std::copysign(offset, value)) / (1 + offset), gamma);
    }
    [[nodiscard]] double encode(double light) const {
        return std::abs(light) * slope <= knee
                   ? light * slope
                   : signed_power(light, 1 / gamma) * (1 + offset) - std::copysign(offset, light);
    }
};

struct RgbSpace {
    std::string_view name;
    std::array<Vec3, 3> primaries;
    Vec3 white;
    Transfer transfer;

    [[nodiscard]] Matrix3 to_xyz() const {
        const auto [r, g, b] = primaries;
        const Matrix3 columns{{{r.x, g.x, b.x}, {r.y, g.y, b.y}, {r.z, g.z, b.z}}};
        const Vec3 weights = solved(columns, white);
        return {scaled(columns[0], weights), scaled(columns[1], weights), scaled(columns[2], weights)};
    }
    /// These two convert to and from XYZ with a D65 white.
    [[nodiscard]] Vec3 decode(Vec3 rgb) const {
        const Vec3 light = each_of(rgb, [this](double value) { return transfer.decode(value); });
        return adapted(times(to_xyz(), light), white, d65);
    }
    [[nodiscard]] Vec3 encode(Vec3 xyz) const {
        return each_of(solved(to_xyz(), adapted(xyz, d65, white)),
                       [this](double light) { return transfer.encode(light); });
    }
};

constexpr Transfer srgb_transfer{2.4, 0.055, 12.92, 0.04045};
constexpr std::array srgb_primaries{xyz_of(0.64, 0.33), xyz_of(0.3, 0.6), xyz_of(0.15, 0.06)};
constexpr std::array p3_primaries{xyz_of(0.68, 0.32), xyz_of(0.265, 0.69), xyz_of(0.15, 0.06)};
constexpr std::array<RgbSpace, 7> rgb_spaces{{
    {"srgb", srgb_primaries, d65, srgb_transfer},
    {"srgb-linear", srgb_primaries, d65, {}},
    {"display-p3", p3_primaries, d65, srgb_transfer},
    {"display-p3-linear", p3_primaries, d65, {}},
    {"a98-rgb", {xyz_of(0.64, 0.33), xyz_of(0.21, 0.71), xyz_of(0.15, 0.06)}, d65, {563.0 / 256}},
    {"prophoto-rgb",
     {xyz_of(0.734699, 0.265301), xyz_of(0.159597, 0.840403), xyz_of(0.036598, 0.000105)},
     d50,
     {1.8, 0, 16, 1.0 / 32}},
    {"rec2020",
     {xyz_of(0.708, 0.292), xyz_of(0.17, 0.797), xyz_of(0.131, 0.046)},
     d65,
     {1 / 0.45, 0.0993, 4.5, 0.08124}},
}};

const RgbSpace* find_rgb_space(std::string_view name) {
    const auto* found = std::ranges::find(rgb_spaces, name, &RgbSpace::name);
    return found != rgb_spaces.end() ? found : nullptr;
}

// Oklab's matrices, from linear sRGB to cone responses, and from their cube roots to L, a and b.
constexpr Matrix3 oklab_cones{{{0.4122214708, 0.5363325363, 0.0514459929},
                               {0.2119034982, 0.6806995451, 0.1073969566},
                               {0.0883024619, 0.2817188376, 0.6299787005}}};
constexpr Matrix3 oklab_axes{{{0.2104542553, 0.7936177850, -0.0040720468},
                              {1.9779984951, -2.4285922050, 0.4505937099},
                              {0.0259040371, 0.7827717662, -0.8086757660}}};
constexpr double lab_knee = 6.0 / 29;
constexpr double lab_slope = 3 * lab_knee * lab_knee;

Vec3 to_xyz(std::string_view space, Vec3 v) {
    if (space == "oklab") {
        const Vec3 cones = each_of(solved(oklab_axes, v), [](double root) { return root * root * root; });
        return times(rgb_spaces[0].to_xyz(), solved(oklab_cones, cones));
    }
    if (space == "lab") {
        const double y = (v.x + 16) / 116;
        const Vec3 shares = each_of({y + v.y / 500, y, y - v.z / 200}, [](double root) {
            return root > lab_knee ? root * root * root : lab_slope * (root - 4.0 / 29);
        });
        return adapted(scaled(shares, d50), d50, d65);
    }
    const RgbSpace* rgb = find_rgb_space(space);
    return rgb != nullptr ? rgb->decode(v) : adapted(v, space == "xyz-d50" ? d50 : d65, d65);
}

Vec3 from_xyz(std::string_view space, Vec3 xyz) {
    if (space == "oklab") {
        const Vec3 cones = times(oklab_cones, solved(rgb_spaces[0].to_xyz(), xyz));
        return times(oklab_axes, each_of(cones, [](double cone) { return signed_power(cone, 1.0 / 3); }));
    }
    if (space == "lab") {
        const Vec3 roots = each_of(divided(adapted(xyz, d65, d50), d50), [](double share) {
            return share > lab_knee * lab_knee * lab_knee ? signed_power(share, 1.0 / 3)
                                                          : share / lab_slope + 4.0 / 29;
        });
        return {116 * roots.y - 16, 500 * (roots.x - roots.y), 200 * (roots.y - roots.z)};
    }
    const RgbSpace* rgb = find_rgb_space(space);
    return rgb != nullptr ? rgb->encode(xyz) : adapted(xyz, d65, space == "xyz-d50" ? d50 : d65);
}

/// The colour of a hue in degrees whose channels run from `least` to `most`.
Vec3 hue_between(double hue, double least, double most) {
    return each_of({5, 3, 1}, [=](double sextant) {
        const double k = wrap(sextant + hue / 60, 6);
        return mix(most, least, saturate(std::min(k, 4 - k)));
    });
}

double hue_of(Vec3 rgb, double least, double most) {
    if (most == least) {
        return 0;
    }
    const Vec3 shares = rgb * (1 / (most - least));
    if (most == rgb.x) {
        return 60 * wrap(shares.y - shares.z, 6);
    }
    return 60 * (most == rgb.y ? shares.z - shares.x + 2 : shares.x - shares.y + 4);
}

} // namespace

bool is_predefined_space(std::string_view space) {
    return find_rgb_space(space) != nullptr || space == "xyz" || space == "xyz-d50" || space == "xyz-d65";
}

Vec3 to_srgb(std::string_view space, Vec3 coordinates) {
    const auto [x, y, z] = coordinates;
    if (space == "hsl") {
        const double spread = saturate(y / 100) * std::min(z / 100, 1 - z / 100);
        return hue_between(x, z / 100 - spread, z / 100 + spread);
    }
    if (space == "hwb") {
        const double total = std::max(y + z, 100.0);
        return hue_between(x, y / total, 1 - z / total);
    }
    if (space.ends_with("lch")) {
        const Vec2 tint = direction(z / 360) * std::max(y, 0.0);
        return to_srgb(space == "lch" ? "lab" : "oklab", {x, tint.x, tint.y});
    }
    return space == "srgb" ? coordinates : rgb_spaces[0].encode(to_xyz(space, coordinates));
}

Vec3 from_srgb(std::string_view space, Vec3 srgb) {
    const auto [least, most] = std::minmax({srgb.x, srgb.y, srgb.z});
    if (space == "hsl") {
        const double lightness = (least + most) / 2;
        const double room = std::min(lightness, 1 - lightness);
        return {hue_of(srgb, least, most), room > 0 ? 100 * (most - lightness) / room : 0, 100 * lightness};
    }
    if (space == "hwb") {
        return {hue_of(srgb, least, most), 100 * least, 100 * (1 - most)};
    }
    if (space.ends_with("lch")) {
        const Vec3 lab = from_srgb(space == "lch" ? "lab" : "oklab", srgb);
        const Vec2 tint{lab.y, lab.z};
        return {lab.x, length(tint), 360 * wrap(turns_of(normalized(tint)), 1)};
    }
    return space == "srgb" ? srgb : from_xyz(space, rgb_spaces[0].decode(srgb));
}

} // namespace seedreel::svg
