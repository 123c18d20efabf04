#include "kinds/platform/kind.hpp"

#include "kinds/noise/flash_noise.hpp"
#include "kinds/platform/parallax.hpp"
#include "kinds/platform/styles.hpp"

#include <fmt/format.h>

namespace seedreel::platform {
namespace {

class PlatformModel final : public Model {
public:
    Keys keys() override { return options_.keys(); }

    [[nodiscard]] std::vector<Conflict> conflicts(const Settings& settings,
                                                  const Fraction& /*latest*/) const override {
        constexpr double most_aspect = 256;
        std::vector<Conflict> found;
        if (options_.noise == Noise::flash && settings.seed > FlashNoise::max_seed) {
            found.push_back(
                {"seed",
                 fmt::format(
                     R"(seed {} is past the limit of {} for Flash noise; lower it or set platform.noise to "perlin")",
                     settings.seed, FlashNoise::max_seed)});
        }
        if (settings.size.width > max_side || settings.size.area() > max_pixels) {
            found.push_back({"platform.view", fmt::format("the whole level is {} pixels, past the limit of "
                                                          "{} a side; lower platform.length or give a size",
                                                          size_text(settings.size), max_side)});
        }
        if (const Vec2 view = settings.half_view();
            !shows_level() && std::max(view.x, view.y) > most_aspect) {
            found.push_back(
                {"size", fmt::format("{} is past the platform's limit of {} to 1 between the sides",
                                     size_text(settings.size), most_aspect)});
        }
        if (options_.style == Style::tiles && settings.animation.find("platform.range")) {
            found.push_back({"keyframes", "platform.range cannot be keyframed in the tiles style, since the "
                                          "runner's jumps are worked out from it"});
        }
        if (const double pixels =
                settings.loop ? options_.scroll_speed(settings).distance(settings.duration) : 0;
            pixels > 0) {
            if (const std::string reason = loop_obstacle(pixels); !reason.empty()) {
                found.push_back({"loop", "cannot loop: " + reason});
            } else if (const auto frozen = frozen_layers(settings); frozen > 0) {
                found.push_back(
                    {"loop",
                     fmt::format(
                         "{} of the distant layers will stand still, since this loop is too short for "
                         "them; set travel = true to keep all moving",
                         frozen),
                     true});
            }
        }
        return found;
    }

    [[nodiscard]] Depth depth() const override { return Depth::layered; }

    [[nodiscard]] FrameDefaults defaults() const override {
        FrameDefaults frame{options_.style == Style::line ? rgb(0xffffff) : options_.colored_theme().horizon};
        if (shows_level()) {
            frame.size = {options_.length * options_.tile_size, options_.rows() * options_.tile_size};
        }
        return frame;
    }

    [[nodiscard]] std::unique_ptr<Simulation> simulate(const Settings& settings) const override {
        constexpr std::array by_style{simulate_tiles, simulate_hills, simulate_line};
        return by_style[static_cast<std::size_t>(options_.style)](options_, settings);
    }

    [[nodiscard]] const Options& options() const { return options_; }

private:
    [[nodiscard]] bool shows_level() const {
        return options_.style == Style::tiles && options_.view == Extent::level;
    }

    [[nodiscard]] std::ptrdiff_t frozen_layers(const Settings& settings) const {
        if (settings.travel || options_.style == Style::line) {
            return 0;
        }
        const bool is_tiled = options_.style == Style::tiles;
        const Travel ground(options_.scroll_speed(settings, is_tiled ? options_.tile_size : 1),
                            settings.duration, is_tiled ? 1 : 0);
        const double period = ground.period() * (is_tiled ? design_side / options_.rows() : 1);
        return std::ranges::count_if(
            is_tiled ? tiles_speed_ratios(options_) : hills_speed_ratios(options_, settings),
            [period](double ratio) { return Parallax::is_too_short(period, ratio); });
    }

    /// Returns the reason why the scene cannot loop, or an empty string if it can. `pixels` is how far the
    /// ground scrolls in the loop.
    [[nodiscard]] std::string loop_obstacle(double pixels) const {
        constexpr double fewest_tiles = 8;
        constexpr double most_tiles = 1'000'000;
        if (shows_level()) {
            return R"(the runner cannot jump back to the start of a level that is shown whole; set platform.view to "follow")";
        }
        if (const double tiles = pixels / options_.tile_size;
            options_.style == Style::tiles && (tiles < fewest_tiles || tiles > most_tiles)) {
            return fmt::format("the ground would repeat after {:.1f} tiles, outside the limits of {:.0f} and "
                               "{:.0f}; change the duration or platform.speed",
                               tiles, fewest_tiles, most_tiles);
        }
        if (options_.style == Style::line && pixels < 2 * options_.hold * options_.step) {
            return "the line would repeat before its second ledge; raise the duration or platform.speed";
        }
        return {};
    }

    Options options_;
};

} // namespace

std::unique_ptr<Model> make_model() { return std::make_unique<PlatformModel>(); }

std::optional<TileMap> level_of(const Model& model, const Settings& settings) {
    const auto* platform_model = dynamic_cast<const PlatformModel*>(&model);
    if (platform_model == nullptr || platform_model->options().style != Style::tiles) {
        return std::nullopt;
    }
    return make_tile_map(platform_model->options(), settings);
}

LevelArt level_art_of(const Model& model, const Settings& settings) {
    return level_art(dynamic_cast<const PlatformModel&>(model).options(), settings);
}

} // namespace seedreel::platform
