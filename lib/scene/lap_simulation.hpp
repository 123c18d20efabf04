#pragma once

#include "scene/scene.hpp"

namespace seedreel {

/// A scene's simulation by the time after frame 0, for commands that draw nothing. It follows a repeated loop
/// from lap to lap.
class LapSimulation {
public:
    /// The scene must outlive it.
    explicit LapSimulation(const Scene& scene) : scene_(scene) {}

    /// The result holds until the next call.
    const Simulation& at(const Fraction& offset, int threads) {
        if (const Fraction start = scene_.lap_start(offset); start != lap_start_) {
            lap_start_ = start;
            simulation_ = scene_.model->simulate(scene_.hearing_later(start).settings);
        }
        simulation_->seek(scene_.time_at(offset), threads);
        return *simulation_;
    }

private:
    const Scene& scene_;
    Fraction lap_start_ = -1;
    std::unique_ptr<Simulation> simulation_;
};

} // namespace seedreel
