#include "render/scene_renderer.hpp"

#include "render/edit_renderer.hpp"
#include "render/passes.hpp"
#include "render/scene_drawer.hpp"

namespace seedreel {
namespace {

/// For a scene that has a kind.
class WorldRenderer : public SceneRenderer {
public:
    WorldRenderer(const Scene& scene, Size size) : world_(scene), size_(size) {}

    RenderedFrame frame(std::int64_t seed, const Fraction& offset, Interlace interlace, int threads) final {
        if (seed != scene().settings.seed) {
            world_ = World(scene().with_seed(seed));
        }
        threads_ = threads;
        first_state_.reset();
        const ForAnyPass<Plate> drawn = plate(offset, interlace);
        return {drawn, *first_state_};
    }

protected:
    virtual ForAnyPass<Plate> plate(const Fraction& offset, Interlace interlace) = 0;

    [[nodiscard]] const Scene& scene() const { return world_.scene(); }

    /// Moves the world to a scene time.
    Moment seek(const Fraction& time) {
        Moment moment = world_.at(time, {size_}, threads_);
        first_state_ = first_state_ ? *first_state_ : world_.state();
        return moment;
    }

private:
    World world_;
    Size size_;
    int threads_ = 1;
    /// A frame has the state of its first moment.
    std::optional<std::uint64_t> first_state_;
};

class ColorRenderer final : public WorldRenderer {
public:
    ColorRenderer(gl::Device& device, const Scene& scene, Size size)
        : WorldRenderer(scene, size), drawer_(device, scene, size), compositor_(scene, size) {}

private:
    ForAnyPass<Plate> plate(const Fraction& offset, Interlace interlace) override {
        return compositor_.frame(
            offset, [&](const Fraction& time) { return drawer_.draw(seek(time)); }, interlace);
    }

    SceneDrawer drawer_;
    Compositor compositor_;
};

/// The other passes show the world alone, and go through no stage.
template <class Pixel> class DataRenderer final : public WorldRenderer {
public:
    DataRenderer(gl::Device& device, const Scene& scene, Size size, Pass pass)
        : WorldRenderer(scene, size),
          renderer_(device, {.size = size, .pass = pass, .is_matte = true, .keeps_depth = pass != Pass::id}) {
    }

    ForAnyPass<Plate> plate(const Fraction& offset, Interlace /*interlace*/) override {
        Moment moment = seek(scene().time_at(offset));
        auto drawn = renderer_.draw(std::move(moment.geometry), moment.background, moment.has_new_look);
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

std::unique_ptr<SceneRenderer> renderer_for(gl::Device& device, const Scene& scene, Size size, Pass pass) {
    if (scene.is_edit()) {
        return std::make_unique<EditRenderer>(device, scene, size);
    }
    switch (pass) {
    case Pass::id:
        return std::make_unique<DataRenderer<Id>>(device, scene, size, pass);
    case Pass::depth:
        return std::make_unique<DataRenderer<Distance>>(device, scene, size, pass);
    case Pass::normal:
        return std::make_unique<DataRenderer<Normal>>(device, scene, size, pass);
    default:
        return std::make_unique<ColorRenderer>(device, scene, size);
    }
}

} // namespace

RenderedFrame RendererSlot::draw(gl::Device& device, const Scene& scene, const Fraction& offset, Size size,
                                 FrameType type, int threads) {
    const Fraction lap_start = scene.lap_start(offset);
    if (const std::tuple purpose{scene.model, size, type.pass, lap_start};
        purpose != purpose_ || !renderer_) {
        const Stopwatch stopwatch(Phase::setup);
        renderer_.reset();
        renderer_ = renderer_for(device, scene.hearing_later(lap_start), size, type.pass);
        purpose_ = purpose;
    }
    return renderer_->frame(scene.settings.seed, offset, type.interlace, threads);
}

} // namespace seedreel
