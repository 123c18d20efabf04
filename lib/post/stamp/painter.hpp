#pragma once

#include "core/image/plate.hpp"
#include "core/image/sprite.hpp"
#include "post/stamp/code.hpp"

#include <vector>

namespace seedreel {

/// The stage that draws a scene's stamp over each frame. Its dirty region is the input's plus the stamp's
/// area, which is redrawn in every frame.
class StampPainter {
public:
    static constexpr int bytes_per_pixel = sizeof(Color);

    explicit StampPainter(const StampSource& source);

    /// Returns `picture` with the stamp of frame `number` drawn over it. `picture` must have the size that
    /// the `StampSource` gives.
    Plate<Color> operator()(const Plate<Color>& picture, std::int64_t number);

    /// Returns the rectangle of pixels of the mark that tells interlaced fields apart.
    [[nodiscard]] Rect field_mark_area() const;

private:
    void paint(std::int64_t number, MutableImageView image) const;
    /// Converts a rectangle from the stamp's cells to the frame's pixels.
    [[nodiscard]] Bounds placed(Bounds cells) const;
    /// Draws a line of text above the barcode. `align` is 0 to put it on the left, and 1 for the right.
    void write(const std::string& text, double align, MutableImageView image) const;

    StampSource source_;
    /// The parts of the stamp that are the same in every frame, from back to front.
    std::vector<Sprite> fixed_;
    StageOutput<Color> output_;
};

/// Formats a frame number as a timecode such as "00:01:05:12": hours, minutes, seconds, and the frame within
/// that second.
std::string timecode(std::int64_t number, const Fraction& rate);

} // namespace seedreel
