#include "params/envelope.hpp"

#include "base/math.hpp"

namespace seedreel {

Envelope::Envelope(std::vector<float> samples, double start, double length, bool repeats)
    : samples_(std::move(samples)), areas_{0}, start_(start),
      spacing_(length / static_cast<double>(samples_.size())), repeats_(repeats) {
    samples_.push_back(repeats ? samples_.front() : 0);
    for (std::size_t i = 1; i < samples_.size(); ++i) {
        areas_.push_back(areas_.back() + spacing_ * (samples_[i - 1] + samples_[i]) / 2);
    }
}

Envelope::Reading Envelope::read(double time) const {
    const auto count = static_cast<double>(samples_.size() - 1);
    const double position = (time - start_) / spacing_;
    const auto rounds = static_cast<double>(floor_to_long(position / count));
    if (!repeats_ && rounds != 0) {
        return {0, rounds > 0 ? areas_.back() : 0};
    }
    const double within = position - rounds * count;
    const auto index = static_cast<std::size_t>(std::clamp(within, 0.0, count - 1));
    const double t = saturate(within - static_cast<double>(index));
    const auto level = mix<double>(samples_[index], samples_[index + 1], t);
    return {level, rounds * areas_.back() + areas_[index] + spacing_ * t * (samples_[index] + level) / 2};
}

} // namespace seedreel
