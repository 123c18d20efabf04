#include "kinds/platform/terrain.hpp"

namespace seedreel::platform {

Terrain::Terrain(const Options& options, const Settings& settings)
    : options_(options), column_(options.column.value_or(stream(settings, Stream::column).below(100))),
      drift_(options.drift_speed(settings)),
      drift_period_(settings.loop && options.style != Style::tiles ? drift_.distance(settings.duration) : 0) {
    if (options.noise == Noise::flash) {
        flash_.emplace(settings.seed);
        return;
    }
    Random random = stream(settings, Stream::noise);
    perlin_origin_ = {random.between(0, 1024), random.between(0, 1024), random.between(0, 1024)};
    for (int octave = 0; octave < options.octaves; ++octave) {
        perlin_octaves_.emplace_back(random.below(65536), 1, 2);
    }
}

double Terrain::brightness(Vec2 sample, int octaves) const {
    // libnoise's values are about this much larger than Flash's.
    constexpr double perlin_gain = 1.4;
    Vec2 point = sample * (1 / options_.period);
    double sum = 0;
    double weight = 1;
    for (std::size_t octave = 0; octave < static_cast<std::size_t>(octaves); ++octave) {
        const double value =
            flash_ ? (*flash_)(point)
                   : perlin_octaves_[octave](perlin_origin_ + Vec3{point.x, point.y, 0}) / perlin_gain;
        sum += (options_.fractal ? value : std::abs(value)) * weight;
        point = point * 2;
        weight /= 2;
    }
    // Flash has 256 grey levels. A line that stands still shows them; moving land would step between them.
    if (flash_ && options_.style == Style::line && drift_.greatest() == 0) {
        return std::clamp(std::floor(options_.fractal ? (255 * sum + 255.5) / 2 : 255 * sum + 0.5), 0.0,
                          255.0);
    }
    return 255 * (options_.fractal ? (sum + 1) / 2 : sum);
}

double Terrain::grey(double row, double period, int cut) const {
    const double window = 2 * options_.period;
    return repeating(drifted_, drift_period_, window, [&](double across) {
        return repeating(row, period, window, [&](double down) {
            return brightness({column_of(cut) + across, down}, options_.octaves);
        });
    });
}

} // namespace seedreel::platform
