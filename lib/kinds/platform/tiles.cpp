// The tiles style: a runner crossing a level.

#include "core/base/hash.hpp"
#include "kinds/platform/far_hills.hpp"
#include "kinds/platform/ground.hpp"
#include "kinds/platform/props.hpp"
#include "kinds/platform/styles.hpp"

namespace seedreel::platform {
namespace {

constexpr double tiles_cloud_speed_ratio = 0.1;

class Tiles final : public Simulation {
public:
    Tiles(const Options& options, const Settings& settings)
        : options_(options), animator_(settings.animation, options_.keys(), "platform."),
          level_(options, settings), far_hills_(stream(settings, Stream::scenery)),
          scenery_(stream(settings, Stream::scenery)), details_(stream(settings, Stream::ground)),
          has_sky_(!settings.has_background()), keeps_all_moving_(settings.travel),
          view_width_(options.rows() * settings.half_view().x), columns_(level_.columns(0, options.length)),
          goal_(goal_of(columns_)), seen_(columns_) {}

    void seek(const Fraction& time, int /*threads*/) override {
        animator_.apply(time);
        scrolled_ = level_.scroll().at(time);
        if (follows()) {
            // The runner stays three tenths of the way across the view.
            left_ = scrolled_ + spawn_x - 0.3 * view_width_;
            first_ = floor_to_long(left_) - prop_reach - 1;
            columns_ = level_.columns(first_, floor_to_long(left_ + view_width_) + prop_reach + 2);

            const Framing framing(options_, {view_width_, 0}, options_.rows() / design_side);
            first_seen_ = floor_to_long(left_ + framing.top_left().x) - prop_reach - 1;
            seen_ =
                level_.columns(first_seen_, floor_to_long(left_ + framing.bottom_right().x) + prop_reach + 2);
        }
        runner_ = level_.runner_at(spawn_x + scrolled_);
    }

    [[nodiscard]] std::uint64_t hash() const override {
        return hash_items(columns_, hash_items(std::array{runner_.position, goal_}));
    }

    [[nodiscard]] Value state() const override {
        Value::List columns;
        for (const Column column : columns_) {
            columns.emplace_back(Value::List{column.height - column.depth, column.height});
        }
        return Value::Table{{"kind", "platform"},
                            {"rows", options_.rows()},
                            {"left", left_},
                            {"first_column", first_},
                            {"columns", std::move(columns)},
                            {"runner", Value::List{runner_.position.x, runner_.position.y}},
                            {"goal", Value::List{goal_.x, goal_.y}}};
    }

    [[nodiscard]] Geometry describe(const View& view) const override {
        Geometry geometry;
        Shapes& shapes = geometry.dynamic_objects.shapes;
        const Theme theme = options_.colored_theme();
        const Viewport plain = viewport_for(view.size);
        const double design_tile = design_side / options_.rows();
        const double scale = plain.tile / design_tile;
        const Framing framing(options_, to_vector(view.size), scale);
        const Viewport viewport = plain.framed(framing);
        const Sky sky{
            theme, view.size, framing, scale, scenery_, options_.weather, plain.bottom - 470 * scale};
        const double period = follows() ? level_.scroll().period() : 0;
        if (has_sky_) {
            geometry.sky = std::bind_front(&Sky::add_background, sky);
        }
        const Ground ground(viewport, theme, first_seen_, seen_, floor_to_long(period), details_);
        if (options_.scenery) {
            const Scroll scroll{follows() ? scrolled_ * design_tile : 0, period * design_tile,
                                keeps_all_moving_};
            sky.add_clouds(plain.bottom - 690 * scale, {scroll, tiles_cloud_speed_ratio}, shapes);
            label(shapes, clouds_id);
            Ridges ridges(view.size, fills_hidden_parts_);
            ground.hide_behind(ridges);
            far_hills_.add(viewport, sky, scroll, ridges);
            ridges.finish(shapes);
            ground.add_plants(shapes);
            label(shapes, plants_id);
            if (period == 0) {
                draw_flag({shapes, viewport.pixel(goal_), viewport.tile}, theme);
                label(shapes, flag_id);
            }
        }
        ground.add_ledges(shapes);
        label(shapes, ground_id);
        if (options_.runner) {
            draw_runner({shapes, viewport.pixel(runner_.position), viewport.tile}, theme, runner_, stride());
            label(shapes, runner_id);
        }
        geometry.inverse_depth_by_id = inverse_depth_by_id(tiles_cloud_speed_ratio, FarHills::speed_ratios);
        return geometry;
    }

    /// Returns the geometry of time 0 with no zoom and no pan, in which every part is whole, even where
    /// others hide it.
    Geometry whole_level(Size size) {
        seek(0, 1);
        options_.zoom = 1;
        options_.pan = {};
        fills_hidden_parts_ = true;
        return describe({size});
    }

private:
    [[nodiscard]] bool follows() const { return options_.view == Extent::follow; }

    /// Returns where the level lies in a frame of `size`, before the zoom and pan. The level's rows span the
    /// short side. A tall frame adds sky above them and a little earth below.
    [[nodiscard]] Viewport viewport_for(Size size) const {
        const double rows = options_.rows();
        const double tile =
            follows() ? size.short_side() / rows
                      : std::min(size.height / rows, static_cast<double>(size.width) / options_.length);
        const double below = std::min(0.22 * (size.height - rows * tile), rows * tile);
        return {size, tile, left_, size.height - below};
    }

    /// Returns how many strides the runner has taken. Their length is adjusted so that a loop holds a whole
    /// number of them.
    [[nodiscard]] double stride() const {
        constexpr double natural = 2.2;
        const double period = level_.scroll().period();
        return scrolled_ / (period > 0 ? period / round_to_int(period / natural) : natural);
    }

    Options options_;
    Animator animator_;
    Level level_;
    FarHills far_hills_;
    Random scenery_;
    Random details_;
    bool has_sky_;
    bool keeps_all_moving_;
    bool fills_hidden_parts_ = false;
    /// The width of the view. This and the positions below are in tiles.
    double view_width_;
    std::vector<Column> columns_;
    Vec2 goal_;
    std::int64_t first_ = 0;
    /// The columns that are visible after the zoom and pan. They are the ones that are drawn, while
    /// `columns_` is the exported and hashed state.
    std::vector<Column> seen_;
    std::int64_t first_seen_ = 0;
    double scrolled_ = 0;
    double left_ = 0;
    Runner runner_;
};

} // namespace

std::vector<double> tiles_speed_ratios(const Options& options) {
    std::vector<double> ratios;
    if (options.scenery) {
        ratios.assign(FarHills::speed_ratios.begin(), FarHills::speed_ratios.end());
        ratios.push_back(tiles_cloud_speed_ratio);
    }
    return ratios;
}

LevelArt level_art(Options options, const Settings& settings) {
    options.view = Extent::level;
    options.runner = false;
    LevelArt art{{options.length * options.tile_size, options.rows() * options.tile_size}, {}, {}};
    const Geometry whole = Tiles(options, settings).whole_level(art.size);
    const auto only = [&whole](std::initializer_list<std::int64_t> ids) {
        Geometry part;
        std::ranges::copy_if(whole.dynamic_objects.shapes, std::back_inserter(part.dynamic_objects.shapes),
                             [&](const Shape& shape) { return std::ranges::count(ids, shape.id) > 0; });
        return part;
    };
    art.layers.push_back({"sky", 0, {}});
    art.layers.back().geometry.sky = whole.sky;
    if (options.scenery) {
        art.layers.push_back({"clouds", tiles_cloud_speed_ratio, only({clouds_id})});
        for (std::size_t ridge = FarHills::speed_ratios.size(); ridge-- > 0;) {
            art.layers.push_back({std::array{"near-hills", "middle-hills", "far-hills"}[ridge],
                                  FarHills::speed_ratios[ridge],
                                  only({first_ridge_id + static_cast<std::int64_t>(ridge)})});
        }
        art.layers.push_back({"plants", 1, only({plants_id, flag_id})});
    }
    art.ground = only({ground_id});
    return art;
}

std::unique_ptr<Simulation> simulate_tiles(const Options& options, const Settings& settings) {
    return std::make_unique<Tiles>(options, settings);
}

} // namespace seedreel::platform
