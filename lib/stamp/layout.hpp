#pragma once

// Where the parts of a stamp lie, for the painter and the reader alike. Lengths are in cells, from the top
// left corner of the upper track.

#include "image/raster.hpp"
#include "stamp/code.hpp"

#include <array>

namespace seedreel {

/// In pixels.
inline double stamp_cell(Size frame) { return std::min(frame.width / 30.0, frame.height / 36.0); }
/// A smaller cell cannot be read.
inline constexpr double least_stamp_cell = 2.5;

/// The point that lies in the middle of the frame.
inline constexpr Vec2 stamp_middle{code_columns / 2.0, 5};
inline constexpr Bounds stamp_plate{{-1.2, -3.9}, {code_columns + 2.4, 18.6}};

/// Each track is a row of cells that are white and black in turn, with black above and below. A reader finds
/// the stamp and its scale by them.
inline constexpr std::array track_rows{0, code_rows + 3};
inline constexpr int first_code_row = 2;

/// None is at the end of the range, so a shift shows in either direction.
inline constexpr std::array patch_colors{rgb(0xe0e020), rgb(0x20e0e0), rgb(0x20e020), rgb(0xe020e0),
                                         rgb(0xe02020), rgb(0x2020e0), rgb(0x202020), rgb(0x606060),
                                         rgb(0xa0a0a0), rgb(0xe0e0e0)};

inline Bounds patch_bounds(std::size_t index) {
    constexpr double side = double{code_columns} / patch_colors.size();
    return {{side * static_cast<double>(index), track_rows[1] + 2.0}, {side, side}};
}

/// In an interlaced frame, a strip of the plate is dark grey in one field only: the first in even frames, and
/// the second in odd ones. It shows whether a pipeline has kept the fields apart.
inline constexpr Bounds field_mark{{-1.1, first_code_row}, {1, code_rows}};
inline constexpr Color field_mark_color = rgb(0x505050);

/// Half the frame's size, in cells. Each of its corners has a white cell inside a black square of two, which
/// shows a crop even after black bars have hidden it.
inline Vec2 half_frame_in_cells(Size frame) { return to_vector(frame) * (0.5 / stamp_cell(frame)); }

} // namespace seedreel
