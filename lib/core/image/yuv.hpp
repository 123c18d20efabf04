#pragma once

// Conversion from RGBA to limited-range BT.709 YUV. It uses integers, so that every CPU gives the same bytes.

#include "core/image/image.hpp"

#include <array>

namespace seedreel {

/// Pointers to the Y, U, V and alpha planes of a frame, with their strides in bytes. The alpha pointer is
/// null if there is no alpha.
struct Planes {
    std::array<std::uint8_t*, 4> data{};
    std::array<int, 4> stride{};

    [[nodiscard]] std::uint8_t* row(std::size_t plane, int y) const {
        return data[plane] + std::ptrdiff_t{y} * stride[plane];
    }
};

inline std::size_t yuv420_bytes(Size size) { return size.area() * 3 / 2; }

/// Returns the planes of a 4:2:0 frame with no alpha that is stored in `bytes`, plane after plane with no
/// padding.
inline Planes packed_planes(std::uint8_t* bytes, Size size) {
    return {{bytes, bytes + size.area(), bytes + size.area() * 5 / 4, nullptr},
            {size.width, size.width / 2, size.width / 2, 0}};
}

enum class CodePath : std::uint8_t { fastest, plain };

/// Converts an area to 8-bit YUV 4:2:0, with each chroma sample in the middle of its 2x2 pixels. The edges of
/// `area` must be even. If there is an alpha plane, transparent pixels give no colour to their neighbours.
void to_yuv420(ImageView image, Rect area, const Planes& planes, CodePath path = CodePath::fastest);

/// Converts an area to 10-bit YUV 4:4:4, with each sample in a 16-bit word.
void to_yuv444_10(ImageView image, Rect area, const Planes& planes);

} // namespace seedreel
