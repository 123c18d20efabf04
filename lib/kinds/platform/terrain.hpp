#pragma once

#include "core/base/random.hpp"
#include "kinds/noise/flash_noise.hpp"
#include "kinds/noise/perlin.hpp"
#include "kinds/platform/options.hpp"

namespace seedreel::platform {

/// A scene's random streams, one for each use, so that a change of look moves no ground.
enum class Stream : std::uint8_t { noise, column, ledges, ground, scenery };

inline Random stream(const Settings& settings, Stream use) {
    return Random(static_cast<std::uint64_t>(settings.seed)).fork(static_cast<int>(use));
}

/// The land's height profile. It is a line through a field of noise (a cut), read as the brightness of a grey
/// image.
class Terrain {
public:
    Terrain(const Options& options, const Settings& settings);

    /// Moves the cut as far as it has drifted by `time`.
    void seek(const Fraction& time) { drifted_ = drift_.distance(time); }

    /// Returns the noise at `row` along the cut, as a grey level of about 0 to 255. The values repeat after
    /// `period` rows, unless that is 0. Each value of `cut` selects a different cut, far from the others.
    [[nodiscard]] double grey(double row, double period, int cut = 0) const;
    /// Returns the noise at `row` along the cut, as `grey` does, but scaled to about 0 to 1.
    [[nodiscard]] double at(double row, double period, int cut = 0) const {
        return grey(row, period, cut) / 255;
    }
    /// Returns only the first octave of the noise at `row`, from about 0 to 1. It neither drifts nor repeats.
    [[nodiscard]] double broad(double row, int cut) const {
        return brightness({column_of(cut), row}, 1) / 255;
    }

private:
    [[nodiscard]] double column_of(int cut) const { return column_ + cut * 7.3 * options_.period; }
    [[nodiscard]] double brightness(Vec2 sample, int octaves) const;

    Options options_;
    std::optional<FlashNoise> flash_;
    std::vector<Perlin> perlin_octaves_;
    Vec3 perlin_origin_;
    double column_;
    Speed drift_;
    double drifted_ = 0;
    /// How far the cut drifts in one loop, in samples. It is 0 if the scene does not loop, and in the tiles
    /// style.
    double drift_period_;
};

} // namespace seedreel::platform
