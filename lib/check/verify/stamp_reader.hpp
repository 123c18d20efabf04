#pragma once

#include "io/decode/video_reader.hpp"
#include "post/stamp/code.hpp"

namespace seedreel {

/// Where a stamp lies in a picture.
struct Placement {
    /// In pixels, with x along the stamp's rows. A cell's size is below 0 where it is mirrored.
    Vec2 origin;
    Vec2 cell;
    /// Whether its rows run down the picture.
    bool is_transposed = false;

    /// From cells to pixels, still with x along the rows.
    [[nodiscard]] Vec2 at(Vec2 cells) const { return origin + Vec2{cells.x * cell.x, cells.y * cell.y}; }
    /// The pixels of `clip` whose centres lie within `reach` cells of a point; always one at least.
    [[nodiscard]] Rect around(Vec2 middle, Vec2 reach, Rect clip) const;
    /// Between the picture's own x and y and those along the rows.
    [[nodiscard]] Rect turned(Rect area) const {
        return is_transposed ? Rect{area.top, area.left, area.bottom, area.right} : area;
    }
    [[nodiscard]] Orientation orientation() const { return {cell.x < 0, cell.y < 0, is_transposed}; }
};

/// How far the cells in which a neighbouring frame's code differs lie towards that code, from 0 to 1: their
/// mean, and its standard deviation.
struct Blend {
    double share = 0;
    double spread = 0;
};

struct FoundStamp {
    StampCode code;
    Placement placement;
    /// Whether its even and odd rows have different codes. `code` is then one of them.
    bool is_combed = false;
    Blend blend;
    /// The level of the field mark in the even rows and in the odd ones, with black at 0 and white at 1.
    std::array<double, 2> field_mark{};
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
