#include "render/frame_renderer.hpp"

#include "draw/gl/device.hpp"
#include "render/pass_renderer.hpp"
#include "render/stages/transition.hpp"
#include "render/supersampler.hpp"

namespace seedreel {
namespace {

std::size_t rendering_bytes_per_pixel(const Scene& scene) {
    // This figure, in bytes per pixel, was measured for the canvases of 3D scenes, which need the most.
    constexpr std::size_t per_drawn_pixel = 88;
    const Size size = scene.settings.size;
    const int factor = scene.settings.supersample;
    const std::size_t canvases = per_drawn_pixel * supersampled_tile_size(size, factor).area() / size.area() +
                                 bytes_if(factor > 1, sizeof(LinearRgba) + sizeof(InverseDepth));
    // A sequence renders at most two shots at once, so its two largest count.
    std::vector<std::size_t> shots{0, 0};
    for (const Shot& shot : scene.shots()) {
        shots.push_back(rendering_bytes_per_pixel(shot.scene));
    }
    std::ranges::sort(shots, std::greater());
    return SceneRenderer::bytes_per_pixel(scene) + OutputStages::bytes_per_pixel(scene) +
           (scene.sequence ? shots[0] + shots[1] + TransitionMixer::bytes_per_pixel : canvases);
}

} // namespace

FrameRenderer::FrameRenderer(const Mesa& mesa, std::span<const Scene> scenes)
    : scenes_(scenes), device_(std::make_unique<gl::Device>(mesa)) {}

FrameRenderer::~FrameRenderer() = default;

RenderedFrames<ForAnyPass<Plate>> FrameRenderer::render(const ImageRequest& image,
                                                        std::span<const OutputRequest> outputs, int threads) {
    prepare(image);
    ++image_count_;
    const FrameTime time = scenes_[image.scene].settings.time_at(image.offset);
    if (colors_) {
        std::vector<OutputStages*> stages;
        for (const OutputRequest& output : outputs) {
            const bool has_missed_image = prepare(output, image.size);
            stages.push_back(&*slots_[output.slot].stages);
            stages.back()->begin_frame(scenes_[output.scene].settings.time_at(output.offset),
                                       has_missed_image);
        }
        const auto [frames, state] =
            colors_->render_frame(image.seed, time, image.type.interlace, stages, threads);
        return {{frames.begin(), frames.end()}, state};
    }
    std::vector<ForAnyPass<Plate>> frames(outputs.size(), pass_->render_pass(image.seed, time, threads));
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        if (prepare(outputs[i], image.size)) {
            std::visit([](auto& plate) { plate.dirty = whole(plate.size()); }, frames[i]);
        }
    }
    return {std::move(frames), pass_->state()};
}

void FrameRenderer::prepare(const ImageRequest& image) {
    const std::tuple wanted{image.scene, image.size, image.type.pass};
    if (prepared_for_ == wanted) {
        return;
    }
    const Stopwatch stopwatch(Phase::setup);
    prepared_for_.reset();
    colors_.reset();
    pass_.reset();
    slots_.clear();
    const Scene& scene = scenes_[image.scene];
    if (image.type.pass != Pass::color) {
        pass_ = std::make_unique<PassRenderer>(*device_, scene, image.size, image.type.pass);
    } else {
        const auto make_source = scene.sequence ? make_sequence_source : make_simulation_source;
        colors_.emplace(scene, image.size, make_source(*device_, scene, image.size));
    }
    prepared_for_ = wanted;
}

bool FrameRenderer::prepare(const OutputRequest& output, Size size) {
    Slot& slot = slots_[output.slot];
    if (colors_ && (!slot.stages || slot.scene != output.scene)) {
        const Stopwatch stopwatch(Phase::setup);
        slot.stages.emplace(scenes_[output.scene], size);
        slot.scene = output.scene;
        slot.last_image = -1;
    }
    return std::exchange(slot.last_image, image_count_) != image_count_ - 1;
}

double FrameRenderer::memory_for(const Scene& scene) {
    constexpr double mesa_bytes = 130e6;
    return mesa_bytes + static_cast<double>(rendering_bytes_per_pixel(scene) * scene.settings.size.area());
}

double FrameRenderer::memory_per_output(const Scene& scene) {
    return static_cast<double>(OutputStages::bytes_per_pixel(scene) * scene.settings.size.area());
}

} // namespace seedreel
