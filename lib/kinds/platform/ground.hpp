#pragma once

#include "kinds/platform/ridges.hpp"
#include "kinds/platform/viewport.hpp"

namespace seedreel::platform {

/// Builds the shapes that show a stretch of the level: earth, grass, stones and plants.
class Ground {
public:
    /// `first` is the level's x of the first of `columns`. Their random details repeat after `period`
    /// columns, unless that is 0.
    Ground(const Viewport& viewport, const Theme& theme, std::int64_t first, std::span<const Column> columns,
           std::int64_t period, Random random);

    void hide_behind(Ridges& ridges) const;
    void add_plants(Shapes& shapes) const;
    void add_ledges(Shapes& shapes) const;

private:
    /// A run of identical neighbouring columns, with the ground's heights just before and after it.
    struct Run {
        std::int64_t start;
        std::int64_t end;
        Column column;
        int before = 0;
        int after = 0;

        [[nodiscard]] bool floats() const { return column.depth < column.height; }
    };

    [[nodiscard]] Vec2 pixel(std::int64_t x, double y) const {
        return viewport_.pixel({static_cast<double>(x), y});
    }
    [[nodiscard]] Random stream_at(std::int64_t x) const;
    [[nodiscard]] Paint earth() const;
    void add_walls(const Run& run, Shapes& shapes) const;
    void add_stones(const Run& run, Shapes& shapes) const;
    void add_grass(const Run& run, Shapes& shapes) const;

    Viewport viewport_;
    const Theme& theme_;
    std::int64_t period_;
    Random random_;
    std::vector<Run> runs_;
};

} // namespace seedreel::platform
