// Björn Ottosson's Oklab, a colour space in which equal steps look equal. It uses only exact arithmetic.
#pragma once

#include "base/math.hpp"
#include "image/color.hpp"

namespace seedreel {

struct Oklab {
    /// 0 for black and 1 for white.
    double lightness = 0;
    /// Towards red and towards yellow. Its length is the chroma, and its direction the hue.
    Vec2 tint;
};

inline Oklab mix(Oklab from, Oklab to, double t) {
    return {mix(from.lightness, to.lightness, t), mix(from.tint, to.tint, t)};
}

/// Ignores alpha.
Oklab to_oklab(Color color);
/// An opaque colour. Each channel is held within sRGB.
Color from_oklab(Oklab lab);
/// The same as red, green and blue from 0 to 255, before they are rounded.
Vec3 srgb_levels(Oklab lab);

/// Like `from_oklab`, but a colour outside sRGB gives up chroma, and keeps its lightness and hue.
Color from_oklab_keeping_hue(Oklab lab);

/// Opaque colours. `t` may lie outside 0 to 1.
Color mix_in_oklab(Color from, Color to, double t);

} // namespace seedreel
