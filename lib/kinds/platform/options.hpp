#pragma once

#include "base/math.hpp"
#include "params/keys.hpp"
#include "scene/settings.hpp"

namespace seedreel::platform {

enum class Style : std::uint8_t { tiles, hills, line };
enum class Noise : std::uint8_t { perlin, flash };
enum class View : std::uint8_t { follow, level };

/// Lengths in `[platform]` are pixels of a picture with this short side, and scale with the frame.
inline constexpr double design_side = 1080;
inline constexpr double line_design_side = 700;

/// The table `[platform]`.
struct Options {
    Style style = Style::tiles;
    Noise noise = Noise::perlin;
    int octaves = 3;
    double period = 14;
    bool fractal = true;
    std::optional<int> column;
    int hold = 4;
    double step = 40;
    double range = 480;
    double speed = 360;
    double drift = 0;
    /// Its place in `themes()`.
    std::size_t theme = 0;
    int layers = 6;
    Color color = rgb(0);
    double line_width = 1;
    int length = 200;
    int tile_size = 60;
    int jump_height = 3;
    int jump_gap = 3;
    double gaps = 0.45;
    bool runner = true;
    bool scenery = true;
    View view = View::follow;

    Keys keys();

    /// The height of a level in tiles.
    [[nodiscard]] int rows() const { return round_to_int(design_side / tile_size); }
};

/// How far a scene has scrolled, in whatever unit its style counts.
class Scroll {
public:
    /// In a loop, the speed is adjusted so that it covers a whole number of `grain`s. 0 allows any length.
    Scroll(double units_per_second, double grain, const Settings& settings) : speed_(units_per_second) {
        if (settings.loop) {
            const double length = settings.duration.times(speed_);
            period_ = grain > 0 ? grain * static_cast<double>(floor_to_long(length / grain + 0.5)) : length;
            speed_ = period_ / settings.duration.real();
        }
    }

    [[nodiscard]] double at(const Fraction& time) const { return time.times(speed_); }
    /// The length after which the land repeats, or 0 if it never does.
    [[nodiscard]] double period() const { return period_; }

private:
    double speed_;
    double period_ = 0;
};

} // namespace seedreel::platform
