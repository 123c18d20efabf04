#pragma once

#include "scene/scene.hpp"

namespace seedreel {

/// Runs the simulation of one scene and seed. For a sequence, it runs the simulation of the shot that began
/// most recently.
class Simulator {
public:
    explicit Simulator(Scene scene) : scene_(std::move(scene)) {}

    [[nodiscard]] const Scene& scene() const { return scene_; }

    /// Moves to a moment, and returns whether it had to begin a new simulation for that. `threads` may be
    /// used to reach a distant time.
    bool seek(const FrameTime& time, int threads);
    /// Returns the simulation at the moment of the last `seek`.
    [[nodiscard]] const Simulation& simulation() const { return *simulation_; }

private:
    Scene scene_;
    std::unique_ptr<Simulation> simulation_;
    /// The shot and the audio shift that the simulation was made for. A simulation sums speeds that may react
    /// to the sound, so each repetition of a loop that reacts needs a new one.
    const Shot* shot_ = nullptr;
    double audio_shift_ = 0;
};

} // namespace seedreel
