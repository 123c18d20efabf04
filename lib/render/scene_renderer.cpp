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

    RenderedFrame frame(std::int64_t seed, const FrameTime& time, Interlace interlace, int threads,
                        const TakeExposure& take) final {
        if (seed != scene().settings.seed) {
            world_ = World(scene().with_seed(seed));
        }
        threads_ = threads;
        first_state_.reset();
        const ForAnyPass<Plate> drawn = plate(time, interlace, take);
        return {drawn, *first_state_};
    }

protected:
    virtual ForAnyPass<Plate> plate(const FrameTime& time, Interlace interlace, const TakeExposure& take) = 0;

    [[nodiscard]] const Scene& scene() const { return world_.scene(); }

    /// Moves the world to a moment.
    Moment seek(const FrameTime& time) {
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
    ForAnyPass<Plate> plate(const FrameTime& time, Interlace interlace, const TakeExposure& take) override {
        compositor_.expose(
            time, interlace, [&](const FrameTime& moment) { return drawer_.draw(seek(moment)); }, take);
        return {};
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

    ForAnyPass<Plate> plate(const FrameTime& time, Interlace /*interlace*/,
                            const TakeExposure& /*take*/) override {
        Moment moment = seek(time);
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

RenderedFrame RendererSlot::draw(gl::Device& device, const Scene& scene, const FrameTime& time, Size size,
                                 FrameType type, int threads) {
    const Finishing own{&scene, time};
    return draw(device, scene, time, size, type, threads, {&own, 1}).front();
}

bool RendererSlot::prepare(const Finishing& finishing, Size size) {
    Series& series = series_[finishing.slot];
    if (std::exchange(series.model, finishing.scene->model) != finishing.scene->model) {
        series.finisher.emplace(*finishing.scene, size);
        series.picture = -1;
    }
    return std::exchange(series.picture, pictures_ + 1) == pictures_;
}

std::vector<RenderedFrame> RendererSlot::draw(gl::Device& device, const Scene& scene, const FrameTime& time,
                                              Size size, FrameType type, int threads,
                                              std::span<const Finishing> finishings) {
    std::vector<bool> is_up_to_date;
    {
        const Stopwatch stopwatch(Phase::setup);
        if (const std::tuple purpose{scene.model, size, type.pass}; purpose != purpose_ || !renderer_) {
            renderer_.reset();
            series_.clear();
            renderer_ = renderer_for(device, scene, size, type.pass);
            purpose_ = purpose;
        }
        std::ranges::transform(finishings, std::back_inserter(is_up_to_date),
                               [&](const Finishing& each) { return prepare(each, size); });
        ++pictures_;
    }
    std::vector<RenderedFrame> frames(finishings.size());
    const auto finish_all = [&](const Exposure& exposure) {
        for (std::size_t i = 0; i < frames.size(); ++i) {
            Exposure own = exposure;
            own.picture.damage = is_up_to_date[i] ? own.picture.damage : whole(size);
            frames[i].plate =
                (*series_[finishings[i].slot].finisher)(own, finishings[i].time, type.interlace);
        }
    };
    const RenderedFrame drawn =
        renderer_->frame(scene.settings.seed, time, type.interlace, threads, finish_all);
    for (std::size_t i = 0; i < frames.size(); ++i) {
        frames[i] = {type.pass == Pass::color ? frames[i].plate : drawn.plate, drawn.state};
        if (!is_up_to_date[i]) {
            std::visit([size](auto& plate) { plate.damage = whole(size); }, frames[i].plate);
        }
    }
    return frames;
}

} // namespace seedreel
