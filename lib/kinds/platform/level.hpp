#pragma once

#include "kinds/platform/terrain.hpp"

#include <deque>

namespace seedreel::platform {

// Lengths here are in tiles, with y up from the level's bottom edge.

/// The runner's half width, which every jump keeps clear of the ground.
inline constexpr double runner_half_width = 0.3;
/// Where the runner starts.
inline constexpr double spawn_x = 2.5;

/// One column of tiles.
struct Column {
    /// The y of the ground's surface in tiles, or 0 if the column is a gap.
    int height = 0;
    /// How many solid tiles lie under the surface: 1 for a floating ledge, else the height.
    int depth = 0;

    friend bool operator==(Column, Column) = default;
};

struct Runner {
    /// The position of the runner's feet, in tiles.
    Vec2 position;
    /// How far the runner is in its jumping pose. It is 0 on the ground, rises to 1 soon after take-off, and
    /// falls again before landing.
    double airborne = 0;
    /// The slope of the runner's path, which is positive when it rises.
    double climb = 0;
};

/// An endless row of ledges, playable by construction: each jump is worked out first, and the ledges
/// on either side are made long enough for it. It keeps only the stretch that was last asked for.
class Level {
public:
    Level(const Options& options, const Settings& settings);

    [[nodiscard]] const Travel& scroll() const { return scroll_; }

    /// Returns the level's columns from `first` up to `end`. The first ledge extends to the left of column 0.
    std::vector<Column> columns(std::int64_t first, std::int64_t end);
    Runner runner_at(double x);

private:
    /// The parabola of a jump, with x in tiles from the end of the ledge that the runner leaves.
    struct Jump {
        Vec2 apex;
        double takeoff = 0;
        double landing = 0;
    };

    struct Ledge {
        std::int64_t start = 0;
        std::int64_t end = 0;
        Column column;
        /// The x at which the runner lands on this ledge.
        double landing = 0;
        Jump jump;
    };

    [[nodiscard]] int height_at(std::int64_t x) const;
    [[nodiscard]] Jump plan_jump(int from, int to, int gap) const;
    void restart();
    /// Finishes the last ledge and begins another.
    void extend();
    void close_loop();
    /// Returns the index of the last ledge that starts at or before `x`. It extends the level as needed, so
    /// that this ledge is complete.
    std::size_t find(std::int64_t x);

    Options options_;
    Terrain terrain_;
    Random random_;
    Travel scroll_;
    std::int64_t period_;
    /// In a jump, the drop below the apex is this factor times the square of the horizontal distance from the
    /// apex.
    double gravity_;
    std::deque<Ledge> ledges_;
};

/// Returns the goal of a level with these columns: the middle of the top of its last solid column, in tiles.
Vec2 goal_of(const std::vector<Column>& columns);

} // namespace seedreel::platform
