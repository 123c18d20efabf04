#pragma once

#include "kinds/pipes/options.hpp"

namespace seedreel::pipes {

/// The random streams of a round, one for each use, so that a change of look moves no pipe.
enum class Stream : std::uint8_t { growth, colors, details, camera, dissolve };

/// The part of a pipe that lies in one cell.
struct Piece {
    /// The number of the pipe that this piece belongs to, in order of birth.
    std::int64_t pipe = 0;
    /// The piece's index along its pipe.
    int index = 0;
    Cell cell{};
    /// The directions in which the pipe enters and leaves the cell. `in` is zero in a pipe's first cell, and
    /// `out` is zero in its last.
    Vec3 in;
    Vec3 out;
};

/// Returns how many steps a ball or a fitting takes to swell to full size: an eighth of a second's worth,
/// within limits. `speed` is in steps a second.
inline double swelling_steps(double speed) { return std::clamp(speed / 8, 0.2, 8.0); }

/// The interface to a simulation of growing pipes, which says what pipes exist at one moment. Its time is
/// counted in steps: each growing pipe takes a cell as a step begins, and its tip crosses the cell during the
/// step.
class Growth {
public:
    Growth() = default;
    Growth(const Growth&) = delete;
    Growth& operator=(const Growth&) = delete;
    virtual ~Growth() = default;

    virtual void seek(const Fraction& time) = 0;

    /// Returns the number of the current round, from 0.
    [[nodiscard]] virtual std::int64_t round_number() const = 0;
    /// Returns the steps since the current round began, including a fraction of a step.
    [[nodiscard]] virtual double elapsed() const = 0;
    /// Returns the step at which growth ends. No cell is taken from that step on.
    [[nodiscard]] virtual std::int64_t end_step() const = 0;
    /// Returns how many steps after its tip a pipe's tail crosses a cell. The result is empty if pipes stay
    /// until the round is cleared.
    [[nodiscard]] virtual std::optional<std::int64_t> lifetime() const = 0;
    /// Returns the pieces of pipe in the cells that were taken in `step`. The step must not be after the
    /// current one, nor more than the lifetime before it.
    [[nodiscard]] virtual std::vector<Piece> taken_in(std::int64_t step) const = 0;
    /// Returns how far the transition that clears the round has come, from 0 to 1.
    [[nodiscard]] virtual double cleared() const = 0;
    [[nodiscard]] virtual Random stream(Stream use) const = 0;
    /// Returns a hash of all the pipes that exist at the current moment.
    [[nodiscard]] virtual std::uint64_t hash() const = 0;

    /// Returns the earliest step whose cells still hold pipe.
    [[nodiscard]] std::int64_t first_step() const {
        return lifetime() ? floor_to_long(elapsed()) - *lifetime() : 0;
    }
};

} // namespace seedreel::pipes
