#pragma once

#include "kinds/pipes/grid.hpp"
#include "kinds/pipes/growth.hpp"

#include <deque>
#include <map>

namespace seedreel::pipes {

/// The parameters of endless growth. A grower grows one pipe after another, by one cell in each step, and
/// every cell stays for `lifetime` steps. So the grid always holds about growers x lifetime cells of pipe.
struct EndlessSize {
    /// `capacity` is the number of grid cells that can hold a pipe.
    EndlessSize(const Options& options, const Settings& settings, std::int64_t capacity);

    /// The fewest steps that an endless loop may have. A loop keeps all its growers x steps cells in memory.
    static constexpr std::int64_t fewest_loop_steps = 8;

    Travel steps;
    /// The number of steps in one loop, or 0 if the scene does not loop.
    std::int64_t period;
    std::int64_t growers;
    std::int64_t lifetime;
};

/// Growth that never clears: a pipe's tail follows its tip, and frees the cells for new pipes.
class Endless final : public Growth {
public:
    Endless(const Options& options, const Settings& settings);

    void seek(const Fraction& time) override;

    [[nodiscard]] std::int64_t round_number() const override { return 0; }
    [[nodiscard]] double elapsed() const override { return elapsed_; }
    [[nodiscard]] std::int64_t end_step() const override { return INT64_MAX / 2; }
    [[nodiscard]] std::optional<std::int64_t> lifetime() const override { return size_.lifetime; }
    [[nodiscard]] std::vector<Piece> taken_in(std::int64_t step) const override;
    [[nodiscard]] double cleared() const override { return 0; }
    [[nodiscard]] Random stream(Stream use) const override {
        return seed_.fork(0).fork(static_cast<int>(use));
    }
    [[nodiscard]] std::uint64_t hash() const override;

private:
    /// The cell that one grower took in one step.
    struct Entry {
        /// The number of the pipe that the cell belongs to, or -1 if the grower took no cell.
        std::int64_t pipe = -1;
        int index = 0;
        Cell cell{};
    };

    void restart();
    /// Simulates one more step: frees the expired cells, and lets each grower take a new one.
    void grow();
    [[nodiscard]] Entry next_entry(std::int64_t grower);
    /// Returns the step at which a grower starts. The starts are staggered, so that the pipes do not all end
    /// together.
    [[nodiscard]] std::int64_t start_of(std::int64_t grower) const;
    /// Returns the entry that `grow` stored for a step and a grower. The entry is empty if that step has been
    /// discarded or not yet simulated.
    [[nodiscard]] Entry grown(std::int64_t step, std::int64_t grower) const;
    /// Returns the entry to show for a step and a grower. In a loop, the step is wrapped into the stored
    /// period, so that each grower repeats itself.
    [[nodiscard]] Entry shown(std::int64_t step, std::int64_t grower) const;

    int max_length_;
    Grid empty_grid_;
    EndlessSize size_;
    Random seed_;
    double elapsed_ = 0;

    Grid grid_;
    Random random_;
    std::int64_t pipes_born_ = 0;
    /// The entries of the steps from `first_kept_` up to `next_step_`, ordered by step and then by grower.
    std::deque<Entry> entries_;
    std::int64_t first_kept_ = 0;
    std::int64_t next_step_ = 0;
    /// For each cell that is taken early in a loop, the first step that takes it. Late pipes must keep clear
    /// of these cells, because the early steps come round again.
    std::map<Cell, std::int64_t> first_taken_;
};

} // namespace seedreel::pipes
