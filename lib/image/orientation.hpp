#pragma once

#include "image/image.hpp"

namespace seedreel {

/// A picture that is mirrored, and then perhaps has its x and y exchanged.
struct Orientation {
    bool mirrors_x = false;
    bool mirrors_y = false;
    bool is_transposed = false;

    /// This, followed by `next`.
    [[nodiscard]] Orientation then(Orientation next) const {
        return {mirrors_x != (is_transposed ? next.mirrors_y : next.mirrors_x),
                mirrors_y != (is_transposed ? next.mirrors_x : next.mirrors_y),
                is_transposed != next.is_transposed};
    }

    [[nodiscard]] Size of(Size stored) const {
        return is_transposed ? Size{stored.height, stored.width} : stored;
    }

    /// Copies an Image or a Raster of this size to one of the size `of` it.
    template <class From, class To> void turn(const From& from, Size size, To& to) const {
        for (int y = 0; y < size.height; ++y) {
            for (int x = 0; x < size.width; ++x) {
                *(is_transposed ? to.at(y, x) : to.at(x, y)) =
                    *from.at(mirrors_x ? size.width - 1 - x : x, mirrors_y ? size.height - 1 - y : y);
            }
        }
    }

    friend bool operator==(Orientation, Orientation) = default;
};

inline Image turned(Image stored, Orientation orientation) {
    if (orientation == Orientation()) {
        return stored;
    }
    Image image(orientation.of(stored.size()));
    orientation.turn(stored, stored.size(), image);
    return image;
}

} // namespace seedreel
