#pragma once

#include "base/fraction.hpp"
#include "image/image.hpp"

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

} // namespace seedreel
