#pragma once

#include "scene/scene.hpp"
#include "system/stopwatch.hpp"

namespace seedreel {

/// A scene's world at one time, with what a Renderer must know about it.
struct Moment {
    Geometry geometry;
    Color background;
    /// Whether keyframes or reactions have changed the kind's look since the last moment.
    bool has_new_look = false;
};

/// The simulation of one scene and seed, which goes from moment to moment.
class World {
public:
    explicit World(const Scene& scene)
        : scene_(scene), simulation_(scene.model->simulate(scene.settings)),
          look_(scene.settings.animation, scene.model->keys(), std::string(scene.kind->name) + '.') {}

    [[nodiscard]] const Scene& scene() const { return scene_; }
    /// The simulation's hash at the last moment.
    [[nodiscard]] std::uint64_t state() const { return simulation_->hash(); }

    /// The result holds until the next call. `threads` may be used to reach a distant time.
    Moment at(const Fraction& time, const View& view, int threads) {
        {
            const Stopwatch stopwatch(Phase::simulate);
            simulation_->seek(time, threads);
        }
        const Stopwatch stopwatch(Phase::describe);
        return {simulation_->describe(view), scene_.background_at(time), look_.has_changed(time)};
    }

private:
    Scene scene_;
    std::unique_ptr<Simulation> simulation_;
    ChangeWatch look_;
};

} // namespace seedreel
