#pragma once

#include "core/image/plate.hpp"
#include "core/image/sprite.hpp"
#include "post/stamp/code.hpp"

#include <vector>

namespace seedreel {

/// The stage that draws one source's stamp over each frame. A change reaches only its own pixels, and the
/// stamp's own are new in every frame.
class StampPainter {
public:
    static constexpr int bytes_per_pixel = sizeof(Color);

    explicit StampPainter(const StampSource& source);

    /// The picture has the source's size.
    Plate<Color> operator()(const Plate<Color>& picture, std::int64_t number);

    /// The pixels of the mark that tells fields apart.
    [[nodiscard]] Rect field_mark_area() const;

private:
    void paint(std::int64_t number, MutableImageView image) const;
    /// From cells to pixels.
    [[nodiscard]] Bounds placed(Bounds cells) const;
    /// `align` is 0 for the left and 1 for the right.
    void write(const std::string& text, double align, MutableImageView image) const;

    StampSource source_;
    /// The parts that are the same in every frame, from back to front.
    std::vector<Sprite> fixed_;
    StageOutput<Color> output_;
};

/// "00:01:05:12": the time in whole seconds, and then the frame within that second.
std::string timecode(std::int64_t number, const Fraction& rate);

} // namespace seedreel
