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
/// The cells of a stamp's barcode, row by row. A set bit is a white cell.
using CodeCells = std::bitset<std::size_t{code_columns} * code_rows>;

/// The facts about a stamped scene that the stamp of every frame carries.
struct StampSource {
    std::int64_t frame_count = 1;
    /// The scene's frame rate in frames per second, rounded to a multiple of `rate_step`.
    Fraction rate = 1;
    Size size;
    /// Whether the scene's sound is the stamp's tones. It is false if the scene has another sound.
    bool has_tones = true;

    /// Returns the unit in which a stamp stores the frame rate. Every NTSC rate, and every rate with three
    /// decimals, is a whole multiple of it.
    static Fraction rate_step() { return {1, 1'001'000}; }

    friend bool operator==(const StampSource&, const StampSource&) = default;
};

/// The data in one frame's barcode: the frame's number, and the facts about its scene.
struct StampCode {
    std::int64_t number = 0;
    StampSource source;

    [[nodiscard]] CodeCells cells() const;
    /// Decodes a barcode. Returns no value if its version or checksum is wrong, or if its numbers are
    /// impossible for a scene. Random cells pass the checksum once in 2^32 times.
    static std::optional<StampCode> read(const CodeCells& cells);
};

// The definitions below give the stamp's layout, for both the painter and the reader. Lengths are in cells,
// measured from the top left corner of the upper track.

/// Returns the side of one cell of the stamp, in pixels, for a frame of the given size.
inline double stamp_cell(Size frame) { return std::min(frame.width / 30.0, frame.height / 36.0); }
/// The side in pixels of the smallest stamp cell that can be read back.
inline constexpr double least_stamp_cell = 2.5;

/// The point of the stamp, in cells, that lies in the middle of the frame.
inline constexpr Vec2 stamp_middle{code_columns / 2.0, 5};
/// The black rectangle behind the stamp, in cells.
inline constexpr Bounds stamp_plate{{-1.2, -3.9}, {code_columns + 2.4, 18.6}};

/// The rows of the stamp's two tracks. A track is a row of alternating white and black cells, with black
/// above and below. A reader uses the tracks to find the stamp and its scale.
inline constexpr std::array track_rows{0, code_rows + 3};
inline constexpr int first_code_row = 2;

/// The colours of the stamp's test patches. No channel is 0 or 255, so a colour shift shows in either
/// direction.
inline constexpr std::array patch_colors{rgb(0xe0e020), rgb(0x20e0e0), rgb(0x20e020), rgb(0xe020e0),
                                         rgb(0xe02020), rgb(0x2020e0), rgb(0x202020), rgb(0x606060),
                                         rgb(0xa0a0a0), rgb(0xe0e0e0)};

inline Bounds patch_bounds(std::size_t index) {
    constexpr double side = double{code_columns} / patch_colors.size();
    return {{side * static_cast<double>(index), track_rows[1] + 2.0}, {side, side}};
}

/// The strip of the stamp, in cells, that shows whether a pipeline has kept interlaced fields apart. It is
/// dark grey in one field only: the first field in even frames, and the second in odd ones.
inline constexpr Bounds field_mark{{-1.1, first_code_row}, {1, code_rows}};
inline constexpr Color field_mark_color = rgb(0x505050);

/// Returns half the frame's size in cells, which locates the corner marks. Each corner of the frame has a
/// white cell inside a black square of two cells. The marks reveal a crop even if black bars were added
/// afterwards.
inline Vec2 half_frame_in_cells(Size frame) { return to_vector(frame) * (0.5 / stamp_cell(frame)); }

/// Converts a rectangle from the stamp's cells to the pixels of a frame of this size.
inline Bounds cells_to_pixels(Bounds cells, Size frame) {
    const double cell = stamp_cell(frame);
    return {to_vector(frame) * 0.5 + (cells.corner - stamp_middle) * cell, cells.size * cell};
}

/// The pitches in hertz of the tones that begin on each second. They climb a scale and then repeat, so a
/// listener can tell which second it is. Each tone lasts a whole number of cycles.
inline constexpr std::array tone_pitches{880, 1000, 1100, 1180, 1320, 1480, 1660, 1760};
inline constexpr int tone_milliseconds = 50;
/// The amplitude of every tone, as a share of full scale.
inline constexpr double tone_amplitude = 0.25;

/// The pitches in hertz that identify audio channels: left, right, centre, subwoofer, back left, back right,
/// and last the one channel of mono. If a scene sets its number of channels, the channels play their pitches
/// one after another in every second.
inline constexpr std::array channel_pitches{300, 380, 460, 60, 540, 620, 700};
inline constexpr std::size_t subwoofer_channel = 3;

/// Returns the stamp's tones as an endless sound that begins at `start` seconds. Without `channels`, the
/// sound is mono and has only the tone on each second, with no tones that identify channels.
std::unique_ptr<Sound> stamp_tones(const Fraction& start, std::optional<int> channels);

} // namespace seedreel
