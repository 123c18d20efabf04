#include "core/system/stopwatch.hpp"
#include "render/scene_renderer.hpp"
#include "render/stages/transition.hpp"
#include "scene/sequence.hpp"

namespace seedreel {
namespace {

/// Renders whole frames of one shot's scene, including that scene's lens and layers.
struct ShotRenderer {
    ShotRenderer(gl::Device& device, const Shot& shown, Size size)
        : shot(shown), renderer(shot.scene, size, make_simulation_source(device, shot.scene, size)),
          output(shot.scene, size) {}

    const Shot& shot;
    SceneRenderer renderer;
    OutputStages output;
};

/// Draws a sequence by rendering the current shot. During a transition it also renders the previous shot, and
/// mixes the two.
class SequenceSource final : public ImageSource {
public:
    SequenceSource(gl::Device& device, const Scene& scene, Size size)
        : device_(device), scene_(scene), size_(size) {}

    Drawing draw(std::int64_t seed, const FrameTime& time, int threads) override {
        const Sequence& sequence = *scene_.sequence;
        const std::size_t index = sequence.index_at(time.scene);
        const Shot& shot = sequence.shots[index];
        const Fraction elapsed = time.scene - shot.start;
        const auto render = [&](std::size_t slot, const Shot& shown, const Fraction& shot_elapsed) {
            return render_shot(slot, shown, seed, shown.time_at(time, shot_elapsed), threads);
        };

        const auto current = render(index, shot, elapsed);
        state_ = current.state;
        Plate<Color> image = current.frames.front();
        if (std::exchange(last_shown_, &shot) != &shot) {
            image.dirty = whole(size_);
        }

        Drawing drawing;
        if (elapsed >= shot.transition_time) {
            drawing.picture = mixer_(image);
            return drawing;
        }
        // The previous shot keeps playing during the transition. In a loop, the last shot precedes the first.
        ImageView before;
        if (index > 0 || scene_.settings.loop) {
            const Shot& earlier =
                sequence.shots[index > 0 ? index - 1 : sequence.last_shown(scene_.settings)];
            const Fraction wrapped = index > 0 ? 0 : scene_.settings.duration;
            before = render(index + 1, earlier, time.scene + wrapped - earlier.start).frames.front().image;
        } else {
            if (blank_.size() != size_) {
                blank_ = Image(size_, scene_.background_at(time));
            }
            before = blank_;
        }
        drawing.picture = mixer_(before, image.image, shot, (elapsed / shot.transition_time).real());
        return drawing;
    }

    [[nodiscard]] std::uint64_t state() const override { return state_; }

private:
    RenderedFrames<Plate<Color>> render_shot(std::size_t slot, const Shot& shot, std::int64_t seed,
                                             const FrameTime& time, int threads) {
        std::optional<ShotRenderer>& kept = renderers_[slot % 2];
        if (!kept || &kept->shot != &shot) {
            const Stopwatch stopwatch(Phase::setup);
            kept.emplace(device_, shot, size_);
        }
        kept->output.begin_frame(time);
        return kept->renderer.render_frame(shot.seed_in(seed), time, Interlace::progressive,
                                           std::array{&kept->output}, threads);
    }

    gl::Device& device_;
    const Scene& scene_;
    Size size_;
    /// Consecutive shots alternate between these two renderers, so memory does not grow with the number of
    /// shots.
    std::array<std::optional<ShotRenderer>, 2> renderers_;
    const Shot* last_shown_ = nullptr;
    std::uint64_t state_ = 0;
    /// The plain background that the first shot's transition starts from, unless the sequence loops.
    Image blank_;
    TransitionMixer mixer_;
};

} // namespace

std::unique_ptr<ImageSource> make_sequence_source(gl::Device& device, const Scene& scene, Size size) {
    return std::make_unique<SequenceSource>(device, scene, size);
}

} // namespace seedreel
