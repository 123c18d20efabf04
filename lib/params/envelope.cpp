#include "params/envelope.hpp"

#include "base/math.hpp"

namespace seedreel {

Envelope::Envelope(std::vector<float> samples, double length, bool repeats)
    : spacing_(length / static_cast<double>(samples.size())), repeats_(repeats) {
    samples.push_back(repeats ? samples.front() : 0);
    std::vector<double> areas{0};
    for (std::size_t i = 1; i < samples.size(); ++i) {
        areas.push_back(areas.back() + spacing_ * (samples[i - 1] + samples[i]) / 2);
    }
    curve_ = std::make_shared<const Curve>(Curve{std::move(samples), std::move(areas)});
}

Envelope Envelope::starting_at(double start) const {
    Envelope later = *this;
    later.start_ = start;
    return later;
}

Envelope::Reading Envelope::read(double time, double start) const {
    const auto& [samples, areas] = *curve_;
    const auto count = static_cast<double>(samples.size() - 1);
    const double position = (time - start) / spacing_;
    const auto rounds = static_cast<double>(floor_to_long(position / count));
    if (!repeats_ && rounds != 0) {
        return {0, rounds > 0 ? areas.back() : 0};
    }
    const double within = position - rounds * count;
    const auto index = static_cast<std::size_t>(std::clamp(within, 0.0, count - 1));
    const double t = saturate(within - static_cast<double>(index));
    const auto level = mix<double>(samples[index], samples[index + 1], t);
    return {level, rounds * areas.back() + areas[index] + spacing_ * t * (samples[index] + level) / 2};
}

} // namespace seedreel
