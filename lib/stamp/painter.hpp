#pragma once

#include "image/sprite.hpp"
#include "stamp/code.hpp"

#include <vector>

namespace seedreel {

/// Draws the stamps of one source.
class StampPainter {
public:
    explicit StampPainter(const StampSource& source);

    /// All that `paint` writes.
    [[nodiscard]] std::vector<Rect> areas() const;
    /// The image has the source's size, and straight alpha.
    void paint(std::int64_t number, MutableImageView image) const;

private:
    /// From cells to pixels.
    [[nodiscard]] Bounds placed(Bounds cells) const;
    /// `align` is 0 for the left and 1 for the right.
    void write(const std::string& text, double align, MutableImageView image) const;

    StampSource source_;
    /// The parts that are the same in every frame, from back to front.
    std::vector<Sprite> fixed_;
};

/// "00:01:05:12": the time in whole seconds, and then the frame within that second.
std::string timecode(std::int64_t number, const Fraction& rate);

} // namespace seedreel
