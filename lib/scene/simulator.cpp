#include "scene/simulator.hpp"

#include "scene/sequence.hpp"

namespace seedreel {

bool Simulator::seek(const FrameTime& time, int threads) {
    const Shot* shot = scene_.sequence ? &scene_.shots()[scene_.sequence->index_at(time.scene)] : nullptr;
    const FrameTime shown_time = shot != nullptr ? shot->time_at(time, time.scene - shot->start) : time;
    const double audio_shift =
        (shot != nullptr ? shot->scene : scene_).settings.animation.sync.shift_at(shown_time);

    const bool is_new = !simulation_ || shot != shot_ || audio_shift != audio_shift_;
    if (is_new) {
        Scene shown = shot != nullptr ? shot->scene.with_seed(shot->seed_in(scene_.settings.seed)) : scene_;
        shown.settings.animation = shown.settings.animation.with_audio_shift(audio_shift);
        simulation_ = shown.model->simulate(shown.settings);
        shot_ = shot;
        audio_shift_ = audio_shift;
    }
    simulation_->seek(shown_time.scene, threads);
    return is_new;
}

} // namespace seedreel
