#include "kinds/platform/level.hpp"

#include "core/system/interrupt.hpp"
#include "kinds/platform/styles.hpp"
#include "kinds/platform/theme.hpp"

namespace seedreel::platform {
namespace {

/// The least distance that the runner runs between a landing and the next take-off, in tiles.
constexpr double breather = 0.8;
constexpr int narrowest_ledge = 3;

double real(std::int64_t whole) { return static_cast<double>(whole); }

} // namespace

Level::Level(const Options& options, const Settings& settings)
    : options_(options), terrain_(options, settings), random_(stream(settings, Stream::ledges)),
      scroll_(options.scroll_speed(settings, options.tile_size), settings.loop_length(), 1),
      period_(floor_to_long(scroll_.period())),
      gravity_(std::min(0.5, 9 / ((options.jump_gap + 0.7) * (options.jump_gap + 0.7)))) {
    restart();
    if (period_ > 0) {
        close_loop();
    }
}

int Level::height_at(std::int64_t x) const {
    constexpr int headroom = 6;
    const double level = terrain_.at(real(x), scroll_.period());
    return std::clamp(1 + round_to_int(level * options_.range / options_.tile_size), 2,
                      options_.rows() - headroom);
}

Level::Jump Level::plan_jump(int from, int to, int gap) const {
    if (from == to && gap == 0) {
        return {};
    }
    // Find the lowest arc that starts on one ledge, clears both corners and ends on the other, and raise it
    // by a small hop.
    constexpr double clearance = runner_half_width + 0.1;
    constexpr double hop = 0.3;
    const std::array<Vec2, 4> over{
        {{-0.2, real(from)}, {clearance, real(from)}, {gap - clearance, real(to)}, {gap + 0.4, real(to)}}};
    Vec2 apex{0, 1e9};
    for (int eighths = -8; eighths <= 8 * (gap + 1); ++eighths) {
        Vec2 tried{eighths / 8.0, 0};
        for (const Vec2 point : over) {
            tried.y = std::max(tried.y, point.y + hop + gravity_ * (point.x - tried.x) * (point.x - tried.x));
        }
        apex = tried.y < apex.y ? tried : apex;
    }
    return {apex, apex.x - std::sqrt((apex.y - from) / gravity_),
            apex.x + std::sqrt((apex.y - to) / gravity_)};
}

void Level::restart() {
    const int height = height_at(0);
    // The first ledge leaves room to land the jump that closes a loop.
    const double landing = std::max(spawn_x + 1, plan_jump(height + options_.jump_height, height, 0).landing);
    ledges_.assign(1, {0, 0, {height, height}, landing, {}});
}

void Level::extend() {
    Ledge& ledge = ledges_.back();
    Random random = random_.fork(ledge.start);
    const bool floats = ledge.column.depth == 1;
    const int wanted =
        std::max(options_.hold + (floats ? 0 : random.below(options_.hold + 1)), narrowest_ledge);
    const int gap = random.chance(options_.gaps) || floats ? 1 + random.below(options_.jump_gap) : 0;
    const int from = ledge.column.height;
    const bool next_floats = random.chance(0.35) && gap > 0;
    const int highest = std::min(from + options_.jump_height, options_.rows() - 5);
    const int to = std::clamp(height_at(ledge.start + wanted + gap) + (next_floats ? 2 : 0),
                              from - options_.jump_height, highest);

    ledge.jump = plan_jump(from, to, gap);
    ledge.end =
        std::max(ledge.start + wanted, floor_to_long(ledge.landing + breather - ledge.jump.takeoff) + 1);
    ledges_.push_back(
        {ledge.end + gap, 0, {to, next_floats ? 1 : to}, real(ledge.end) + ledge.jump.landing, {}});
}

/// Ends the level with the last ledge that can be stretched to meet the first.
void Level::close_loop() {
    while (ledges_.back().start < period_) {
        extend();
    }
    const int home = ledges_.front().column.height;
    while (true) {
        Ledge& last = ledges_.back();
        last.end = period_;
        last.column.depth = last.column.height;
        last.jump = plan_jump(last.column.height, home, 0);
        const bool has_room = last.landing + breather <= real(period_) + last.jump.takeoff &&
                              period_ - last.start >= narrowest_ledge;
        if (ledges_.size() == 1 ||
            (has_room && std::abs(last.column.height - home) <= options_.jump_height)) {
            return;
        }
        ledges_.pop_back();
    }
}

std::size_t Level::find(std::int64_t x) {
    if (period_ == 0) {
        // This many ledges are far wider than any view.
        constexpr std::size_t kept = 8192;
        if (ledges_.front().start > 0 && x < ledges_[1].start) {
            restart();
        }
        while (ledges_.size() < 2 || ledges_.back().start <= x) {
            throw_if_interrupted();
            extend();
            if (ledges_.size() > kept) {
                ledges_.pop_front();
            }
        }
    }
    return static_cast<std::size_t>(
        std::max<std::ptrdiff_t>(std::ranges::upper_bound(ledges_, x, {}, &Ledge::start) - ledges_.begin(),
                                 1) -
        1);
}

std::vector<Column> Level::columns(std::int64_t first, std::int64_t end) {
    std::vector<Column> columns;
    for (std::int64_t i = first; i < end; ++i) {
        const std::int64_t x = period_ > 0 ? (i % period_ + period_) % period_ : i;
        const std::size_t index = find(x);
        columns.push_back(x < ledges_[index].end ? ledges_[index].column : Column{});
    }
    return columns;
}

Runner Level::runner_at(double x) {
    const double along = period_ > 0 ? wrap(x, real(period_)) : x;
    const std::size_t index = find(floor_to_long(along));
    const auto jumping = [&](const Ledge& ledge, double at) -> std::optional<Runner> {
        const Jump& jump = ledge.jump;
        at -= real(ledge.end);
        if (at <= jump.takeoff || at >= jump.landing) {
            return std::nullopt;
        }
        const double past_apex = at - jump.apex.x;
        return Runner{{x, jump.apex.y - gravity_ * past_apex * past_apex},
                      smoothstep(std::min(at - jump.takeoff, jump.landing - at) / 0.6),
                      -2 * gravity_ * past_apex};
    };
    std::optional<Runner> runner = jumping(ledges_[index], along);
    if (!runner && (index > 0 || period_ > 0)) {
        runner =
            index > 0 ? jumping(ledges_[index - 1], along) : jumping(ledges_.back(), along + real(period_));
    }
    return runner.value_or(Runner{{x, real(ledges_[index].column.height)}});
}

Vec2 goal_of(const std::vector<Column>& columns) {
    const auto last =
        std::find_if(columns.rbegin(), columns.rend(), [](Column column) { return column.height > 0; });
    return {real(columns.rend() - last) - 0.5, real(last->height)};
}

// The rest of this file exports a level as a tile map, for a map editor.

namespace {

enum Tile : std::uint8_t { air, grass, earth, floating };

/// Returns the colour of a point in a tile of the tileset. `at` runs from 0 to 1 across the tile, with y
/// down.
Color tile_color(const Theme& theme, int tile, Vec2 at) {
    const double scallop = 0.36 + 0.07 * std::abs(direction(at.x).y);
    if (tile != earth && at.y < scallop) {
        return at.y < 0.25 ? theme.grass : darker(theme.grass, 0.2);
    }
    if (tile == floating) {
        return blend(theme.earth, theme.deep_earth, saturate(at.y * 1.5 - 0.7));
    }
    const auto on_stone = [at](Vec2 centre) {
        return length(Vec2{(at.x - centre.x) / 2, at.y - centre.y}) < 0.06;
    };
    if (on_stone({0.3, 0.72})) {
        return lighter(theme.earth, 0.15);
    }
    return on_stone({0.72, 0.28}) ? darker(theme.earth, 0.15) : theme.earth;
}

Image draw_tileset(const Theme& theme, int side) {
    Image image(Size{side * floating, side});
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < image.size().width; ++x) {
            *image.at(x, y) = tile_color(theme, 1 + x / side, {(x % side + 0.5) / side, (y + 0.5) / side});
        }
    }
    return image;
}

Tile tile_at(Column column, int y) {
    if (y >= column.height || y < column.height - column.depth) {
        return air;
    }
    if (column.depth < column.height) {
        return floating;
    }
    return y == column.height - 1 ? grass : earth;
}

} // namespace

TileMap make_tile_map(const Options& options, const Settings& settings) {
    const std::vector<Column> columns = Level(options, settings).columns(0, options.length);
    TileMap map;
    map.cells = {options.length, options.rows()};
    map.tile_size = options.tile_size;
    for (int y = options.rows() - 1; y >= 0; --y) {
        for (const Column column : columns) {
            map.tiles.push_back(tile_at(column, y));
        }
    }
    map.tileset = draw_tileset(options.colored_theme(), options.tile_size);
    const auto pixel = [&](Vec2 point) {
        return Vec2{point.x, options.rows() - point.y} * options.tile_size;
    };
    map.markers = {{"spawn", pixel({spawn_x, static_cast<double>(columns.front().height)})},
                   {"goal", pixel(goal_of(columns))}};
    map.properties = {{"jump_height", options.jump_height}, {"jump_gap", options.jump_gap}};
    map.seed = settings.seed;
    return map;
}

} // namespace seedreel::platform
