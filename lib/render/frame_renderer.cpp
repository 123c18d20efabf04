#include "render/frame_renderer.hpp"

#include "system/stopwatch.hpp"

namespace seedreel {

FrameRenderer::Result FrameRenderer::draw(const Scene& scene, const Fraction& offset, int threads,
                                          RenderTarget& target) {
    const Size size = target.image.size();
    if (!view_ || !view_->shows(scene, size)) {
        view_.emplace(scene, size);
    }
    const std::uint64_t state = view_->seek(scene.time_at(offset), threads);
    return {state, view_->draw(renderer_, target, {})};
}

} // namespace seedreel
