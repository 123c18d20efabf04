#include "kinds/platform/ground.hpp"

#include "kinds/platform/props.hpp"

namespace seedreel::platform {
namespace {

/// The earth starts this many tiles below the surface, where the grass hides its edge.
constexpr double turf = 0.16;

} // namespace

Ground::Ground(const Viewport& viewport, const Theme& theme, std::int64_t first,
               std::span<const Column> columns, std::int64_t period, Random random)
    : viewport_(viewport), theme_(theme), period_(period), random_(random) {
    for (const Column column : columns) {
        if (runs_.empty() || runs_.back().column != column) {
            const int before = runs_.empty() ? 0 : runs_.back().column.height;
            if (!runs_.empty()) {
                runs_.back().after = column.height;
            }
            runs_.push_back({first, first, column, before});
        }
        runs_.back().end = ++first;
    }
    std::erase_if(runs_, [](const Run& run) { return run.column.height == 0; });
}

Random Ground::stream_at(std::int64_t x) const {
    return random_.fork(period_ > 0 ? (x % period_ + period_) % period_ : x);
}

Paint Ground::earth() const {
    return {theme_.earth, viewport_.pixel({0, 6}).y, theme_.deep_earth, viewport_.corner.y + viewport_.tile};
}

void Ground::hide_behind(Ridges& ridges) const {
    for (const Run& run : runs_) {
        if (!run.floats()) {
            const Vec2 corner = pixel(run.start, run.column.height - turf);
            ridges.hide(corner.x, pixel(run.end, 0).x, corner.y);
        }
    }
}

void Ground::add_plants(Shapes& shapes) const {
    for (const Run& run : runs_) {
        for (std::int64_t x = run.start; x < run.end; ++x) {
            Random random = stream_at(x).fork(-1);
            const Vec2 foot = pixel(x, run.column.height - 0.03) + Vec2{0.5 * viewport_.tile, 0};
            const double pick = random.unit();
            const double size = random.between(0.85, 1.25);
            if (pick < 0.13 && x > run.start && x + 1 < run.end && !run.floats()) {
                draw_tree({shapes, foot, viewport_.tile * size}, theme_, random);
            } else if (pick > 0.5) {
                draw_undergrowth({shapes, foot, viewport_.tile * std::min(size, 1.0)}, theme_, random);
            }
        }
    }
}

void Ground::add_ledges(Shapes& shapes) const {
    // All the plain fills come first, since each change of shader costs Mesa a pass.
    for (const Run& run : runs_) {
        if (!run.floats()) {
            const Vec2 left = pixel(run.start, run.column.height - turf);
            const double right = pixel(run.end, 0).x;
            // Against a higher neighbour, the fill includes the shared column of pixels, so that there is no
            // seam.
            const int from = run.before > run.column.height ? floor_to_int(left.x) : ceil_to_int(left.x);
            const int to = run.after > run.column.height ? ceil_to_int(right) : floor_to_int(right);
            shapes.emplace_back(FilledRect{{from, ceil_to_int(left.y), to, viewport_.size.height}, earth()});
        }
    }
    for (const Run& run : runs_) {
        add_walls(run, shapes);
        add_stones(run, shapes);
    }
    for (const Run& run : runs_) {
        add_grass(run, shapes);
    }
}

void Ground::add_walls(const Run& run, Shapes& shapes) const {
    const double tile = viewport_.tile;
    const int height = run.column.height;
    if (run.floats()) {
        const Vec2 corner = pixel(run.start, height - 0.05);
        const Vec2 opposite = pixel(run.end, height - 1);
        shapes.emplace_back(rectangle(corner, opposite, 0.3 * tile,
                                      {theme_.earth, corner.y + 0.45 * tile,
                                       blend(theme_.earth, theme_.deep_earth, 0.75), opposite.y}));
        return;
    }
    const auto wall = [&](std::int64_t x, int neighbour, double inward, Color tint) {
        if (neighbour >= height) {
            return;
        }
        const Vec2 top = pixel(x, height - turf);
        const double foot = neighbour > 0 ? pixel(x, neighbour - turf).y + 1 : viewport_.size.height + 1;
        const auto strip = [&](double width, const Paint& paint) {
            shapes.emplace_back(Box{
                {top.x + inward * width / 2, (top.y + foot) / 2}, {width / 2, (foot - top.y) / 2}, 0, paint});
        };
        strip(2, earth());
        strip(0.12 * tile, tint);
    };
    wall(run.start, run.before, 1, with_opacity(darker(theme_.deep_earth, 0.4), 0.3));
    wall(run.end, run.after, -1, with_opacity(lighter(theme_.earth, 0.6), 0.22));
}

void Ground::add_stones(const Run& run, Shapes& shapes) const {
    const int lowest = run.floats()
                           ? run.column.height
                           : floor_to_int((viewport_.bottom - viewport_.size.height) / viewport_.tile);
    for (std::int64_t x = run.start; x < run.end; ++x) {
        const Random column = stream_at(x);
        for (int y = run.column.height - 2; y >= lowest; --y) {
            Random random = column.fork(y - 1000);
            if (random.chance(0.42)) {
                const Vec2 centre{random.between(0.38, 0.62), random.between(0.2, 0.9)};
                const Vec2 half{random.between(0.09, 0.22), random.between(0.06, 0.1)};
                const Color tint = random.chance(0.5) ? with_opacity(lighter(theme_.earth, 0.5), 0.3)
                                                      : with_opacity(darker(theme_.deep_earth, 0.3), 0.3);
                Pen(shapes, pixel(x, y), viewport_.tile).box(centre, half, half.y, tint);
            }
        }
    }
}

void Ground::add_grass(const Run& run, Shapes& shapes) const {
    const int height = run.column.height;
    const Pen pen(shapes, pixel(run.start, height), viewport_.tile);
    const auto length = static_cast<double>(run.end - run.start);
    const Color under = darker(theme_.grass, 0.2);
    for (int tuft = 0; tuft < 2 * (run.end - run.start); ++tuft) {
        const double x = 0.25 + 0.5 * tuft;
        const double drop = stream_at(run.start + tuft / 2).fork(tuft % 2).between(0.2, 0.29);
        pen.box({x, -drop - 0.03}, {0.19, 0.17}, 0.17, under);
    }
    pen.box({length / 2, -0.265}, {length / 2, 0.075}, 0.06, under);
    pen.box({length / 2, -0.125}, {length / 2 + 0.05, 0.125}, 0.11, theme_.grass);
    pen.box({length / 2, -0.055}, {length / 2 - 0.08, 0.022}, 0.022, lighter(theme_.grass, 0.3));
}

} // namespace seedreel::platform
