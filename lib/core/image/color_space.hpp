#pragma once

// Colour spaces that a file describes by numbers, as opposed to an ICC profile. The conversions use only
// portable maths, so they give the same pixels on every machine.

#include "core/base/math.hpp"
#include "core/image/color.hpp"

#include <array>
#include <optional>
#include <span>

namespace seedreel {

/// The CIE xy coordinates of three primaries and of white. The defaults are those of sRGB and BT.709.
struct Chromaticities {
    Vec2 red{0.64, 0.33};
    Vec2 green{0.30, 0.60};
    Vec2 blue{0.15, 0.06};
    Vec2 white{0.3127, 0.329};
};

/// Returns the chromaticities for a colour primaries code of ITU-T H.273, or nothing if the code is not
/// defined.
std::optional<Chromaticities> chromaticities_of(int code);

/// A linear map between two sets of primaries.
struct ColorMatrix {
    /// The matrix's columns, which are its results for full red, full green and full blue.
    std::array<Vec3, 3> columns;

    /// Returns the matrix that multiplies each channel by its gain.
    static ColorMatrix diagonal(Vec3 gains) {
        return {{{{gains.x, 0, 0}, {0, gains.y, 0}, {0, 0, gains.z}}}};
    }

    [[nodiscard]] Vec3 operator*(Vec3 color) const {
        return columns[0] * color.x + columns[1] * color.y + columns[2] * color.z;
    }
    [[nodiscard]] ColorMatrix operator*(const ColorMatrix& first) const;
    [[nodiscard]] ColorMatrix inverse() const;
};

/// Returns the matrix from linear RGB with these primaries to CIE XYZ. White has a luminance of 1.
ColorMatrix xyz_matrix(const Chromaticities& primaries);

/// Returns the matrix from linear RGB with these primaries to linear sRGB, with Bradford's adaptation of
/// white. Returns nothing if the primaries are sRGB's apart from rounding, or if they span no colour space.
std::optional<ColorMatrix> srgb_matrix(const Chromaticities& primaries);

/// The luminance in cd/m² that ITU-R BT.2408 gives to SDR's white in an HDR signal.
inline constexpr double hdr_reference_white = 203;

/// Describes what the RGB values of an image mean. The defaults are sRGB.
struct ColorSpace {
    enum class Transfer : std::uint8_t { srgb, gamma, logarithmic, pq, hlg };

    Chromaticities primaries;
    Transfer transfer = Transfer::srgb;
    /// The transfer function's parameter. For `gamma`, it is the exponent that turns the signal into linear
    /// light. For `logarithmic`, it is the number of decades.
    double exponent = 1;
    /// Whether values use the full range. In limited range, black is 16 and white is 235 out of 255.
    bool has_full_range = true;

    /// Makes a colour space from the primaries and transfer codes of ITU-T H.273. Returns nothing if either
    /// code is not defined.
    static std::optional<ColorSpace> from_codes(int primaries, int transfer);

    /// Converts pixels to sRGB in place, and leaves their alpha alone. `deep` is empty, or holds the same
    /// pixels as 16-bit RGBA, which are then read instead. Light above the reference white is clipped.
    void convert_to_srgb(std::span<Color> pixels, std::span<const std::uint16_t> deep) const;
};

} // namespace seedreel
