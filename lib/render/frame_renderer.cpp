#include "render/frame_renderer.hpp"

#include "system/stopwatch.hpp"

namespace seedreel {

FrameRenderer::Result FrameRenderer::draw(const Scene& scene, const Fraction& offset, int threads,
                                          RenderTarget& target, Pass pass) {
    const Size size = target.image.size();
    if (!view_ || !view_->shows(scene, size, pass)) {
        view_.emplace(scene, size, pass);
        stamp_.reset();
        if (const Settings& own = scene.settings; own.stamp && pass == Pass::color) {
            stamp_.emplace(StampSource{own.frame_count(), own.fps, size, !own.audio});
        }
    }
    const std::uint64_t state = view_->seek(scene.time_at(offset), threads);
    const bool is_blurred =
        pass == Pass::color && view_->lens().shutter > 0 && view_->lens().shutter_samples > 1;
    const ChangeMap& changes =
        is_blurred ? expose(scene, offset, threads, target)
                   : view_->draw(renderer_, target, stamp_ ? stamp_->areas() : std::vector<Rect>());
    if (stamp_) {
        const Stopwatch stopwatch(Stage::compose);
        stamp_->paint((offset * scene.settings.fps).floor(), target.image);
    }
    return {state, changes};
}

const ChangeMap& FrameRenderer::expose(const Scene& scene, const Fraction& offset, int threads,
                                       RenderTarget& target) {
    const int samples = view_->lens().shutter_samples;
    const Fraction open = Fraction(round_to_int(view_->lens().shutter * 100), 36'000) / scene.settings.fps;
    for (int sample = 1;; ++sample) {
        // The mean will replace all of the last picture.
        const bool is_last = sample == samples;
        const ChangeMap& changes = view_->draw(
            renderer_, target, is_last ? std::vector{Rect::of(target.image.size())} : std::vector<Rect>());
        {
            const Stopwatch stopwatch(Stage::compose);
            exposure_.add(target.image);
            if (is_last) {
                exposure_.finish(target.image);
                return changes;
            }
        }
        view_->seek(scene.time_at(offset + open * sample / samples), threads);
    }
}

} // namespace seedreel
