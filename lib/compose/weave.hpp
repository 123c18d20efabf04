#pragma once

#include "image/plate.hpp"

namespace seedreel {

/// The stage that makes an interlaced frame, from the even rows of one picture and the odd rows of another.
/// It redoes the whole frame.
class Weave {
public:
    static constexpr int bytes_per_pixel = sizeof(Color);

    /// Takes every second row from `first_row` on, and paints those in `mark` with `mark_color`. The result
    /// is whole after two calls.
    Plate<Color> operator()(const Plate<Color>& picture, int first_row, Rect mark, Color mark_color) {
        return output_.repainted({}, picture.size(), whole(picture.size()),
                                 [&](Rect frame, MutableImageView result) {
                                     for (int y = first_row; y < frame.bottom; y += 2) {
                                         std::ranges::copy(picture.image.row(y, frame), result.at(0, y));
                                         if (mark.holds(mark.left, y)) {
                                             std::ranges::fill(result.row(y, mark), mark_color);
                                         }
                                     }
                                 });
    }

    /// For a progressive frame.
    Plate<Color> operator()(const Plate<Color>& picture) { return output_.bypassed(picture); }

private:
    StageOutput<Color> output_;
};

} // namespace seedreel
