#include "render/frame_renderer.hpp"

#include "render/passes.hpp"
#include "render/scene_drawer.hpp"

namespace seedreel {

/// Makes one pass's frames of one scene, for any seed.
class PassRenderer {
public:
    /// Moves the world to a scene time.
    using Seek = std::function<Moment(const Fraction& time)>;

    PassRenderer() = default;
    PassRenderer(const PassRenderer&) = delete;
    PassRenderer& operator=(const PassRenderer&) = delete;
    virtual ~PassRenderer() = default;

    virtual ForAnyPass<Plate> frame(const Scene& scene, const Fraction& offset, Interlace interlace,
                                    const Seek& seek) = 0;
};

namespace {

class ColorRenderer final : public PassRenderer {
public:
    ColorRenderer(gl::Device& device, const Scene& scene, Size size)
        : drawer_(device, scene, size), compositor_(scene, size) {}

    ForAnyPass<Plate> frame(const Scene& /*scene*/, const Fraction& offset, Interlace interlace,
                            const Seek& seek) override {
        return compositor_.frame(
            offset, [&](const Fraction& time) { return drawer_.draw(seek(time)); }, interlace);
    }

private:
    SceneDrawer drawer_;
    Compositor compositor_;
};

/// The other passes show the world alone, and go through no stage.
template <class Pixel> class DataRenderer final : public PassRenderer {
public:
    DataRenderer(gl::Device& device, Size size, Pass pass)
        : renderer_(device, {.size = size, .pass = pass, .is_matte = true, .keeps_depth = pass != Pass::id}) {
    }

    ForAnyPass<Plate> frame(const Scene& scene, const Fraction& offset, Interlace /*interlace*/,
                            const Seek& seek) override {
        Moment moment = seek(scene.time_at(offset));
        const auto drawn = renderer_.draw(std::move(moment.geometry), moment.background, moment.has_new_look);
        if constexpr (std::is_same_v<Pixel, Id>) {
            return drawn;
        } else {
            const Stopwatch stopwatch(Phase::compose);
            // The backdrop is no shape, so it leaves no damage when the camera moves.
            return output_.repainted(
                {}, drawn.size(), whole(drawn.size()), [&](Rect area, ImageSpan<Pixel> result) {
                    if constexpr (std::is_same_v<Pixel, Normal>) {
                        find_normals(*renderer_.list().space, renderer_.nearness(), drawn.image, area,
                                     result);
                    } else {
                        find_distances(*renderer_.list().space, renderer_.nearness(), area, result);
                    }
                });
        }
    }

private:
    Renderer<std::conditional_t<std::is_same_v<Pixel, Normal>, ViewNormal, Id>> renderer_;
    StageOutput<Pixel> output_;
};

std::unique_ptr<PassRenderer> renderer_for(gl::Device& device, const Scene& scene, Size size, Pass pass) {
    switch (pass) {
    case Pass::id:
        return std::make_unique<DataRenderer<Id>>(device, size, pass);
    case Pass::depth:
        return std::make_unique<DataRenderer<Distance>>(device, size, pass);
    case Pass::normal:
        return std::make_unique<DataRenderer<Normal>>(device, size, pass);
    default:
        return std::make_unique<ColorRenderer>(device, scene, size);
    }
}

} // namespace

struct FrameRenderer::State {
    Size size;
    Pass pass;
    World world;
    std::unique_ptr<PassRenderer> renderer;
};

FrameRenderer::FrameRenderer(const Mesa& mesa) : device_(std::make_unique<gl::Device>(mesa)) {}

FrameRenderer::~FrameRenderer() = default;

RenderedFrame FrameRenderer::draw(const Scene& scene, const Fraction& offset, Size size, FrameType type,
                                  int threads) {
    const Pass pass = type.pass;
    if (!state_ || state_->world.scene().model != scene.model || state_->size != size ||
        state_->pass != pass) {
        const Stopwatch stopwatch(Phase::setup);
        state_.reset();
        state_ = std::make_unique<State>(
            State{size, pass, World(scene), renderer_for(*device_, scene, size, pass)});
    } else if (state_->world.scene().settings.seed != scene.settings.seed) {
        state_->world = World(scene);
    }
    std::optional<std::uint64_t> first_state;
    const auto plate = state_->renderer->frame(scene, offset, type.interlace, [&](const Fraction& time) {
        Moment moment = state_->world.at(time, {size}, threads);
        first_state = first_state ? *first_state : state_->world.state();
        return moment;
    });
    return {plate, *first_state};
}

double FrameRenderer::memory_for(const Scene& scene) {
    // Measured: Mesa itself, and for each pixel the canvases of solids, which need the most.
    constexpr double mesa_bytes = 130e6;
    constexpr std::size_t drawing_bytes_per_pixel = 88;
    return mesa_bytes + static_cast<double>((drawing_bytes_per_pixel + Compositor::bytes_per_pixel(scene)) *
                                            scene.settings.size.area());
}

} // namespace seedreel
