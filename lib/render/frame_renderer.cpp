#include "render/frame_renderer.hpp"

#include "compose/compositor.hpp"
#include "compose/transition.hpp"
#include "render/scene_renderer.hpp"

namespace seedreel {
namespace {

std::size_t drawing_bytes_per_pixel(const Scene& scene) {
    // As measured for the canvases of solids, which need the most.
    constexpr std::size_t canvases = 88;
    std::vector<std::size_t> shots{0, 0};
    for (const Shot& shot : scene.settings.shots) {
        shots.push_back(drawing_bytes_per_pixel(*shot.scene));
    }
    std::ranges::sort(shots, std::greater());
    return Compositor::bytes_per_pixel(scene) + Finisher::bytes_per_pixel(scene) +
           (scene.is_edit() ? shots[0] + shots[1] + TransitionMixer::bytes_per_pixel : canvases);
}

} // namespace

FrameRenderer::FrameRenderer(const Mesa& mesa)
    : device_(std::make_unique<gl::Device>(mesa)), slot_(std::make_unique<RendererSlot>()) {}

FrameRenderer::~FrameRenderer() = default;

RenderedFrame FrameRenderer::draw(const Scene& scene, const Fraction& offset, Size size, FrameType type,
                                  int threads) {
    return slot_->draw(*device_, scene, scene.settings.time_at(offset), size, type, threads);
}

std::vector<RenderedFrame> FrameRenderer::draw(const Scene& scene, const Fraction& offset, Size size,
                                               FrameType type, int threads,
                                               std::span<const Finishing> finishings) {
    return slot_->draw(*device_, scene, scene.settings.time_at(offset), size, type, threads, finishings);
}

double FrameRenderer::memory_to_finish(const Scene& scene) {
    return static_cast<double>(Finisher::bytes_per_pixel(scene) * scene.settings.size.area());
}

double FrameRenderer::memory_for(const Scene& scene) {
    constexpr double mesa_bytes = 130e6;
    return mesa_bytes + static_cast<double>(drawing_bytes_per_pixel(scene) * scene.settings.size.area());
}

} // namespace seedreel
