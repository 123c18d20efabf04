#pragma once

#include "kinds/pipes/grid.hpp"
#include "kinds/pipes/growth.hpp"

#include <deque>
#include <map>

namespace seedreel::pipes {

/// The sizes of an endless picture. Each grower grows one pipe after another, a cell in each step, and every
/// cell stays for the same number of steps. So the picture always holds about growers x lifetime cells.
struct EndlessSize {
    /// `capacity` is the grid's.
    EndlessSize(const Options& options, const Settings& settings, std::int64_t capacity);

    /// A loop needs this many steps at least, and its growers x steps cells are all kept in memory.
    static constexpr std::int64_t fewest_loop_steps = 8;

    Travel steps;
    /// The steps in a loop; 0 without one.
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
    /// What one grower took in one step.
    struct Entry {
        /// -1 if it took nothing.
        std::int64_t pipe = -1;
        int index = 0;
        Cell cell{};
    };

    void restart();
    /// Works out one more step.
    void grow();
    [[nodiscard]] Entry next_entry(std::int64_t grower);
    /// Growers start one after another, so that their pipes do not all end together.
    [[nodiscard]] std::int64_t start_of(std::int64_t grower) const;
    /// What `grow` put there; nothing for a step that is no longer or not yet kept.
    [[nodiscard]] Entry grown(std::int64_t step, std::int64_t grower) const;
    /// The same, but in a loop, for any step: a grower then repeats itself after the period.
    [[nodiscard]] Entry shown(std::int64_t step, std::int64_t grower) const;

    int max_length_;
    Grid empty_grid_;
    EndlessSize size_;
    Random seed_;
    double elapsed_ = 0;

    Grid grid_;
    Random random_;
    std::int64_t pipes_born_ = 0;
    /// Step by step and grower by grower, from `first_kept_` up to `next_step_`.
    std::deque<Entry> entries_;
    std::int64_t first_kept_ = 0;
    std::int64_t next_step_ = 0;
    /// In a loop, the first step in which each of the early cells was taken. Late pipes must keep clear of
    /// them, since those steps come round again.
    std::map<Cell, std::int64_t> first_taken_;
};

} // namespace seedreel::pipes
