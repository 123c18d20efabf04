#pragma once

#include "core/image/path.hpp"
#include "core/image/sprite.hpp"
#include "core/image/turn.hpp"
#include "post/layers/layer.hpp"
#include "post/text/font.hpp"

#include <functional>

namespace seedreel {

// These functions paint the shapes that layers are made of: boxes, rotated images, bars, panels, strokes and
// letters.

/// Paints the part of a rounded box that lies in `clip`, in one colour.
Sprite filled(const RoundedBox& box, Color color, Rect clip);

/// Makes a sprite transparent outside a rounded box.
void crop(Sprite& sprite, const RoundedBox& box);

enum class WipeSide : std::uint8_t { left, right };

/// Makes a sprite transparent on one side of a line that lies `share` (0 to 1) of the way across `upright`.
/// The line is rotated by `turn`, as the sprite was.
void wipe(Sprite& sprite, Bounds upright, const Turn& turn, double share,
          WipeSide kept_side = WipeSide::left);

/// Returns the contour along which a sprite is half opaque, as line segments in no particular order.
std::vector<Curve> edges_of(const Sprite& sprite);

/// A function that stretches an image over `bounds`, and returns the part that lies in `clip`. With
/// `oversampling` above 1, the result needs only the detail of an image that many times smaller.
using MakePicture = std::function<Sprite(Bounds bounds, Rect clip, int oversampling)>;

/// Paints the image that `make` produces, stretched over `upright` and rotated by `turn`, and returns the
/// part in `clip`. The image is first made unrotated on a finer grid, so that it is equally sharp at any
/// angle.
Sprite turned_picture(Bounds upright, const Turn& turn, Rect clip, bool is_vector, const MakePicture& make);

/// Returns the coloured outlines of a spectrum's bars, laid out to fill `bounds`. `heights` run from 0 to 1,
/// and `radius` is the bars' corner radius in pixels.
std::vector<Ink> bars_of(const Layer& layer, std::span<const float> heights, Bounds bounds, double radius);

/// Paints a panel layer that fills `box`, and returns the part in `clip`.
Sprite paint_panel(const Layer& layer, const RoundedBox& box, Rect clip);

/// An outline that is drawn around a shape. Its width is in pixels.
struct Stroke {
    double width = 0;
    Color color;

    /// Draws this stroke along `edges`, within `clip`, and returns `shape` composited over it.
    [[nodiscard]] Sprite under(Sprite shape, std::span<const Curve> edges, Rect clip) const;
    /// Draws this stroke outside `box`, and returns it with a translucent panel that fills the box.
    [[nodiscard]] Sprite around(Sprite panel, const RoundedBox& box, Rect clip) const;
};

/// The colours of the inks that have none of their own.
struct LetterColors {
    Color plain;
    Color highlight;
};

/// Paints letters or bars with their stroke, and returns the part in `clip`.
Sprite paint_inks(std::span<const Ink> inks, LetterColors colors, const Turn& turn, const Stroke& stroke,
                  Rect clip);

} // namespace seedreel
