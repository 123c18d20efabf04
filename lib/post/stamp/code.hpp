#pragma once

#include "core/base/fraction.hpp"
#include "core/image/image.hpp"
#include "io/audio/sound.hpp"

#include <array>
#include <bitset>
#include <optional>

namespace seedreel {

inline constexpr int code_columns = 25;
inline constexpr int code_rows = 6;
/// Row by row; true is white.
using CodeCells = std::bitset<std::size_t{code_columns} * code_rows>;

/// What all the frames of one stamped scene say of it.
struct StampSource {
    std::int64_t frame_count = 1;
    /// Frames a second, rounded to a multiple of `rate_step`.
    Fraction rate = 1;
    Size size;
    /// False if the scene has a sound of its own.
    bool has_tones = true;

    /// Holds every NTSC rate, and every rate with three decimals.
    static Fraction rate_step() { return {1, 1'001'000}; }

    friend bool operator==(const StampSource&, const StampSource&) = default;
};

/// What a stamp says to a machine.
struct StampCode {
    std::int64_t number = 0;
    StampSource source;

    [[nodiscard]] CodeCells cells() const;
    /// Nothing unless the checksum holds, which random cells do once in 2^32 times.
    static std::optional<StampCode> read(const CodeCells& cells);
};

// Where the parts of a stamp lie, for the painter and the reader alike. Lengths are in cells, from the top
// left corner of the upper track.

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

/// A tone begins on each second. In hertz, they climb a scale and begin again, so a listener can tell which
/// second it is. Each has a whole number of waves.
inline constexpr std::array tone_pitches{880, 1000, 1100, 1180, 1320, 1480, 1660, 1760};
inline constexpr int tone_milliseconds = 50;

/// Where a scene sets its number of channels, each also has a tone of its own in every second, one after
/// another. These are their pitches: for left, right, centre, the subwoofer, back left and back right, and
/// last for the one channel of mono.
inline constexpr std::array channel_pitches{300, 380, 460, 60, 540, 620, 700};
inline constexpr std::size_t subwoofer_channel = 3;

/// An endless sound, from `start` seconds on. Without `channels` it is mono, and has only the seconds' tones.
std::unique_ptr<Sound> stamp_tones(const Fraction& start, std::optional<int> channels);

} // namespace seedreel
