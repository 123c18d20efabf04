#include "render/edit_renderer.hpp"

#include "scene/edit.hpp"

namespace seedreel {

RenderedFrame EditRenderer::frame(std::int64_t seed, const FrameTime& time, Interlace interlace, int threads,
                                  const TakeExposure& take) {
    std::optional<std::uint64_t> state;
    compositor_.expose(
        time, interlace, [&](const FrameTime& moment) { return shots_at(moment, seed, threads, state); },
        take);
    return {{}, *state};
}

Plate<Color> EditRenderer::shots_at(const FrameTime& time, std::int64_t seed, int threads,
                                    std::optional<std::uint64_t>& state) {
    const Settings& settings = edit_.settings;
    const std::size_t index = shot_at(settings.shots, time.scene);
    const Shot& shot = settings.shots[index];
    const Fraction since_cue = time.scene - shot.cue;
    const auto draw = [&](const Shot& own, std::size_t slot, const Fraction& elapsed) {
        return slots_[slot % 2].draw(device_, own.scene_for(seed), own.time_at(time, elapsed), size_, {},
                                     threads);
    };

    const RenderedFrame current = draw(shot, index, since_cue);
    state = state.value_or(current.state);
    Plate<Color> picture = std::get<Plate<Color>>(current.plate);
    if (std::exchange(last_shown_, index) != index) {
        picture.damage = whole(size_);
    }
    if (since_cue >= *shot.transition_time) {
        return mixer_(picture);
    }
    // The shot before runs on. In a loop, the last one is before the first.
    ImageView before;
    if (index > 0 || settings.loop) {
        const Shot& earlier = settings.shots[index > 0 ? index - 1 : last_shot_shown(settings)];
        const Fraction elapsed = time.scene - earlier.cue + (index > 0 ? 0 : settings.duration);
        before = std::get<Plate<Color>>(draw(earlier, index + 1, elapsed).plate).image;
    } else {
        if (blank_.size() != size_) {
            blank_ = Image(size_, edit_.background_at(time));
        }
        before = blank_;
    }
    return mixer_(before, picture.image, shot, (since_cue / *shot.transition_time).real());
}

} // namespace seedreel
