#pragma once

#include "image/oklab.hpp"

#include <optional>

namespace seedreel {

/// A key's value while keyframes take it from one value to another. Without keyframes, it is just `from`.
template <class T> struct Between {
    T from;
    T to = from;
    double t = 0;
};

/// A colour that is "auto" until it is set.
using AutoColor = Between<std::optional<Color>>;

/// `usual` is what "auto" stands for.
inline Color resolve(const AutoColor& color, Color usual) {
    return mix_in_oklab(color.from.value_or(usual), color.to.value_or(usual), color.t);
}

} // namespace seedreel
