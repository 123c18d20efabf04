#pragma once

#include "kinds/pipes/options.hpp"

namespace seedreel::pipes {

/// The random streams of a round, one for each use, so that a change of look moves no pipe.
enum class Stream : std::uint8_t { growth, colors, details, camera, dissolve };

/// The part of a pipe that lies in one cell.
struct Piece {
    /// Its pipe, counted in order of birth, and its own index in that pipe.
    std::int64_t pipe = 0;
    int index = 0;
    Cell cell{};
    /// The directions in which the pipe enters and leaves; zero at its ends.
    Vec3 in;
    Vec3 out;
};

/// An ornament swells for an eighth of a second. `speed` is in steps a second.
inline double swelling_steps(double speed) { return std::clamp(speed / 8, 0.2, 8.0); }

/// Which pipes there are at one moment. Its time is counted in steps: each growing pipe takes a cell as a
/// step begins, and its tip crosses the cell during the step.
class Growth {
public:
    Growth() = default;
    Growth(const Growth&) = delete;
    Growth& operator=(const Growth&) = delete;
    virtual ~Growth() = default;

    virtual void seek(const Fraction& time) = 0;

    /// The round, from 0, and the steps since it began.
    [[nodiscard]] virtual std::int64_t round_number() const = 0;
    [[nodiscard]] virtual double elapsed() const = 0;
    /// No cell is taken from this step on.
    [[nodiscard]] virtual std::int64_t end_step() const = 0;
    /// How many steps after its tip a pipe's tail crosses a cell; nothing if pipes stay until they are
    /// cleared.
    [[nodiscard]] virtual std::optional<std::int64_t> lifetime() const = 0;
    /// The cells taken in a step. It must not be after the present one, nor more than the lifetime before.
    [[nodiscard]] virtual std::vector<Piece> taken_in(std::int64_t step) const = 0;
    /// How far the clearing of the round has come, 0 to 1.
    [[nodiscard]] virtual double cleared() const = 0;
    [[nodiscard]] virtual Random stream(Stream use) const = 0;
    /// Of all that is there now.
    [[nodiscard]] virtual std::uint64_t hash() const = 0;

    /// The earliest step whose cells are still there.
    [[nodiscard]] std::int64_t first_step() const {
        return lifetime() ? floor_to_long(elapsed()) - *lifetime() : 0;
    }
};

} // namespace seedreel::pipes
