#pragma once

#include "io/decode/video_reader.hpp"
#include "post/stamp/code.hpp"

namespace seedreel {

/// Where a stamp lies in a picture.
struct Placement {
    /// The stamp's origin and the size of one cell, in pixels, with x along the stamp's rows. The size is
    /// negative along an axis that is mirrored.
    Vec2 origin;
    Vec2 cell;
    /// Whether the stamp's rows run down the picture instead of across it.
    bool is_transposed = false;

    /// Converts a point from the stamp's cells to pixels. The result still has x along the stamp's rows.
    [[nodiscard]] Vec2 at(Vec2 cells) const { return origin + Vec2{cells.x * cell.x, cells.y * cell.y}; }
    /// Returns the pixels of `clip` whose centres lie within `reach` cells of the point `middle`, also in
    /// cells. The result always holds at least one pixel.
    [[nodiscard]] Rect around(Vec2 middle, Vec2 reach, Rect clip) const;
    /// Converts a rectangle between the picture's coordinates and those with x along the stamp's rows. It
    /// works in both directions.
    [[nodiscard]] Rect turned(Rect area) const {
        return is_transposed ? Rect{area.top, area.left, area.bottom, area.right} : area;
    }
    [[nodiscard]] Orientation orientation() const { return {cell.x < 0, cell.y < 0, is_transposed}; }
};

/// How much a frame is blended with a neighbouring frame. Each stamp cell that differs between their codes
/// lies from 0 to 1 of the way towards the neighbour's. `share` is the mean of that, and `spread` is its
/// standard deviation.
struct Blend {
    double share = 0;
    double spread = 0;
};

struct FoundStamp {
    StampCode code;
    Placement placement;
    /// Whether the stamp's even and odd pixel rows hold different codes. `code` is then one of the two.
    bool is_combed = false;
    Blend blend;
    /// The level of the field mark in the even rows and in the odd ones, with black at 0 and white at 1.
    std::array<double, 2> field_mark{};
    /// By how many levels of luma the stamp's white cells exceed its black ones.
    double contrast = 0;
};

/// Reads the stamps of one video's frames. It searches a whole frame only if the stamp is not where it last
/// was.
class StampReader {
public:
    std::optional<FoundStamp> read(const DecodedFrame& frame);

private:
    std::optional<Placement> last_;
    /// The code that the next frame has if nothing is amiss.
    std::optional<StampCode> due_;
};

} // namespace seedreel
