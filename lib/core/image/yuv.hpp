#pragma once

// RGBA to BT.709 limited range, in integers, so that every CPU gives the same bytes.

#include "core/image/image.hpp"

#include <array>

namespace seedreel {

/// Y, U, V and alpha; the last is null where there is none. Strides are in bytes.
struct Planes {
    std::array<std::uint8_t*, 4> data{};
    std::array<int, 4> stride{};

    [[nodiscard]] std::uint8_t* row(std::size_t plane, int y) const {
        return data[plane] + std::ptrdiff_t{y} * stride[plane];
    }
};

inline std::size_t yuv420_bytes(Size size) { return size.area() * 3 / 2; }

/// An opaque picture in 4:2:0, plane after plane with no padding.
inline Planes packed_planes(std::uint8_t* bytes, Size size) {
    return {{bytes, bytes + size.area(), bytes + size.area() * 5 / 4, nullptr},
            {size.width, size.width / 2, size.width / 2, 0}};
}

enum class CodePath : std::uint8_t { fastest, plain };

/// 8 bits, with one chroma sample in the middle of each 2x2 pixels. `area` has even edges.
/// With an alpha plane, clear pixels give no colour to their neighbours.
void to_yuv420(ImageView image, Rect area, const Planes& planes, CodePath path = CodePath::fastest);

/// 10 bits in 16, with chroma for every pixel.
void to_yuv444_10(ImageView image, Rect area, const Planes& planes);

} // namespace seedreel
