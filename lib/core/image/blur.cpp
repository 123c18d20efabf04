// The blur is three passes of an extended box filter (Gwosdek and others, 2011): a box whose two end taps
// have a fractional weight, so that a blur can grow smoothly from frame to frame.

#include "core/image/blur.hpp"
#include "core/base/vector_code.hpp"

#include <utility>

namespace seedreel {
namespace {

struct ExtendedBox {
    explicit ExtendedBox(double variance) : radius(floor_to_int((std::sqrt(12 * variance + 1) - 1) / 2)) {
        const double r = radius;
        const double end = (2 * r + 1) * (variance - r * (r + 1) / 3) / (2 * ((r + 1) * (r + 1) - variance));
        inner_weight = static_cast<float>(1 / (2 * r + 1 + 2 * end));
        end_weight = static_cast<float>(end) * inner_weight;
    }

    int radius;
    float inner_weight;
    float end_weight;
};

/// Applies the box filter vertically, from one image to another. It works a row at a time, so that the
/// compiler can vectorise it.
template <class T>
SEEDREEL_INLINE void filter_columns_of(const ImageOf<T>& from, ExtendedBox box, ImageOf<T>& to) {
    const Rect area = from.area();
    const auto row = [&](int y) { return from.at(area.left, std::clamp(y, area.top, area.bottom - 1)); };
    std::vector<T> sums(static_cast<std::size_t>(area.width()));
    for (int y = area.top - box.radius; y <= area.top + box.radius; ++y) {
        std::transform(sums.begin(), sums.end(), row(y), sums.begin(), std::plus());
    }
    for (int y = area.top; y < area.bottom; ++y) {
        const T* before = row(y - box.radius - 1);
        const T* first = row(y - box.radius);
        const T* after = row(y + box.radius + 1);
        T* __restrict result = to.at(area.left, y);
        for (std::size_t x = 0; x < sums.size(); ++x) {
            result[x] = sums[x] * box.inner_weight + (before[x] + after[x]) * box.end_weight;
            sums[x] += after[x] - first[x];
        }
    }
}

// Clang cannot compile a template for several instruction sets, so each type of pixel has a function.
SEEDREEL_VECTOR_CODE void filter_columns(const ImageOf<float>& from, ExtendedBox box, ImageOf<float>& to) {
    filter_columns_of(from, box, to);
}
SEEDREEL_VECTOR_CODE void filter_columns(const ImageOf<Rgba>& from, ExtendedBox box, ImageOf<Rgba>& to) {
    filter_columns_of(from, box, to);
}

} // namespace

template <class T> void blur(ImageOf<T>& raster, double sigma) {
    if (sigma <= 0 || raster.area().empty()) {
        return;
    }
    const ExtendedBox box(sigma * sigma / 3);
    for (int axis = 0; axis < 2; ++axis) {
        ImageOf<T> other(raster.area());
        filter_columns(raster, box, other);
        filter_columns(other, box, raster);
        filter_columns(raster, box, other);
        raster = transposed(other);
    }
}

template void blur(ImageOf<float>&, double);
template void blur(ImageOf<Rgba>&, double);

} // namespace seedreel
