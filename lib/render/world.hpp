#pragma once

#include "core/system/stopwatch.hpp"
#include "scene/simulator.hpp"

namespace seedreel {

/// A scene's world at one time, with what a GeometryRenderer must know about it.
struct Moment {
    Geometry geometry;
    Color background;
    /// Whether static objects must be redrawn, because the simulation is new, or because keyframes or
    /// reactions have changed the kind's look since the last moment.
    bool has_new_look = false;
};

/// Runs a scene's simulation, and describes it as geometry.
class World {
public:
    /// The scene must outlive the World.
    World(const Scene& scene, Size size)
        : scene_(scene), size_(size),
          look_(scene.settings.animation, scene.model->keys(), std::string(scene.kind->name) + '.') {}

    /// Returns the hash of the simulation state at the time that was last passed to `at`.
    [[nodiscard]] std::uint64_t state() const { return simulator_->simulation().hash(); }

    /// Returns the geometry at the time that was last passed to `at`, for a frame of any size.
    [[nodiscard]] Geometry geometry(Size size) const { return simulator_->simulation().describe({size}); }

    /// Moves the simulation for `seed` to `time`, and returns its geometry, which is valid until the next
    /// call. The simulation may use up to `threads` threads to seek to a distant time.
    Moment at(std::int64_t seed, const FrameTime& time, int threads) {
        const bool is_new = [&] {
            const Stopwatch stopwatch(Phase::simulate);
            if (!simulator_ || simulator_->scene().settings.seed != seed) {
                simulator_.emplace(scene_.with_seed(seed));
            }
            return simulator_->seek(time, threads);
        }();
        const Stopwatch stopwatch(Phase::describe);
        return {geometry(size_), scene_.background_at(time), look_.has_changed(time) || is_new};
    }

private:
    const Scene& scene_;
    Size size_;
    std::optional<Simulator> simulator_;
    ChangeWatch look_;
};

} // namespace seedreel
