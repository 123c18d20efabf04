#pragma once

#include "kinds/pipes/options.hpp"

namespace seedreel::pipes {

/// Tracks which cells of the bounded grid are free, and chooses the cell that a pipe grows into next.
class Grid {
public:
    /// All cells start free, except a flying camera's corridor and the cells that `avoid` and `fill` rule
    /// out.
    Grid(const Options& options, const Settings& settings);

    [[nodiscard]] Cell size() const { return size_; }
    /// How many cells can ever hold a pipe.
    [[nodiscard]] std::int64_t capacity() const { return capacity_; }
    [[nodiscard]] bool is_free(Cell cell) const;
    void set_taken(Cell cell, bool taken) { taken_[offset(cell)] = taken; }
    [[nodiscard]] Cell random_cell(Random& random) const {
        // A braced list is evaluated from left to right.
        return {random.below(size_[0]), random.below(size_[1]), random.below(size_[2])};
    }

    /// Picks at random a free neighbour of `tip` that `allowed` accepts, or returns nothing if there is none.
    /// `before` is the pipe's cell before the tip, or the tip itself for a new pipe.
    template <class Allowed>
    [[nodiscard]] std::optional<Cell> next_cell(Cell before, Cell tip, Random& random,
                                                Allowed allowed) const {
        std::optional<Cell> straight;
        std::array<Cell, 6> turns{};
        std::size_t count = 0;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            for (const int step : {-1, 1}) {
                Cell cell = tip;
                cell[axis] += step;
                if (!is_free(cell) || !allowed(cell)) {
                    continue;
                }
                if (tip[axis] - before[axis] == step) {
                    straight = cell;
                } else {
                    turns[count++] = cell;
                }
            }
        }
        const double pick = random.unit() * (static_cast<double>(count) + (straight ? straight_weight_ : 0));
        return pick < static_cast<double>(count) ? turns[static_cast<std::size_t>(pick)] : straight;
    }

private:
    [[nodiscard]] std::size_t offset(Cell cell) const;
    void block(Cell cell);
    void block_around(Vec3 point, double radius);

    Cell size_;
    double straight_weight_;
    std::vector<bool> taken_;
    std::int64_t capacity_;
};

} // namespace seedreel::pipes
