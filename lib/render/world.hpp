#pragma once

#include "scene/simulator.hpp"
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
        : simulator_(scene),
          look_(scene.settings.animation, scene.model->keys(), std::string(scene.kind->name) + '.') {}

    [[nodiscard]] const Scene& scene() const { return simulator_.scene(); }
    /// The simulation's hash at the last moment.
    [[nodiscard]] std::uint64_t state() const { return simulator_.simulation().hash(); }

    /// The result holds until the next call. `threads` may be used to reach a distant time.
    Moment at(const FrameTime& time, const View& view, int threads) {
        const bool is_new = [&] {
            const Stopwatch stopwatch(Phase::simulate);
            return simulator_.seek(time, threads);
        }();
        const Stopwatch stopwatch(Phase::describe);
        return {simulator_.simulation().describe(view), scene().background_at(time),
                look_.has_changed(time) || is_new};
    }

private:
    Simulator simulator_;
    ChangeWatch look_;
};

} // namespace seedreel
