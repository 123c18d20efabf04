#include "gl/renderer.hpp"

#include "base/error.hpp"
#include "gl/fade.hpp"
#include "gl/overlay.hpp"
#include "gl/raster/incremental_canvas.hpp"
#include "image/compose.hpp"
#include "system/stopwatch.hpp"

#include <fmt/format.h>
#include <utility>

namespace seedreel {

class Renderer::State {
public:
    explicit State(bool has_raster_threads) : has_raster_threads_(has_raster_threads) {}

    const ChangeMap& draw(const DrawList& list, RenderTarget& target) {
        const Serial held = std::exchange(target.serial, ++serial_);
        if (!canvas_ || !canvas_->suits(list)) {
            canvas_.emplace(rasterizer_, list, has_raster_threads_);
            base_.reset();
        }
        // Resolving a solid's samples costs more than a copy, so it is done once and not for each target.
        const bool resolves_once = list.camera && canvas_->is_one_region();
        if (!base_ && (resolves_once || !list.fade.amounts.empty() || !list.overlay.empty())) {
            const Stopwatch stopwatch(Stage::setup);
            base_.emplace(list.size);
        }
        for (const std::vector<Rect>& areas : {std::exchange(overdrawn_, list.overdrawn), list.overdrawn}) {
            for (const Rect area : areas) {
                base_ ? base_->changes.mark(area, serial_) : canvas_->mark(area, serial_);
            }
        }
        if (base_) {
            draw_with_fade_and_overlay(list, target.image, held);
        } else {
            canvas_->draw(list, serial_, target.image, held);
        }
        if (const GLenum error = gl::GetError(); error != GL_NO_ERROR) {
            throw MachineError(fmt::format("Mesa failed to draw a frame, with GL error {:#x}", error));
        }

        const ChangeMap& changes = base_ ? base_->changes : canvas_->changes();
        if (list.background == transparent && !list.is_matte) {
            const Stopwatch stopwatch(Stage::read);
            for (const Rect area : changes.since(held)) {
                unpremultiply(area, target.image);
            }
        }
        return changes;
    }

    [[nodiscard]] const Raster<float>& nearness() const { return canvas_->nearness(); }

    void draw_once(const DrawList& list, MutableImageView image) {
        gl::IncrementalCanvas(rasterizer_, list, has_raster_threads_).draw(list, 1, image, 0);
    }

private:
    /// The picture before the fade and the overlay, kept so that those can change without redrawing it.
    struct BasePicture {
        explicit BasePicture(Size size) : image(size), changes(size) {}

        Image image;
        Serial serial = 0;
        /// Those of the latest frame.
        FadeMask fade;
        std::vector<Rect> overlaid;
        /// Of the finished picture.
        ChangeMap changes;
    };

    void draw_with_fade_and_overlay(const DrawList& list, MutableImageView image, Serial held) {
        BasePicture& base = *base_;
        const auto mark = [&](const std::vector<Rect>& areas) {
            for (const Rect area : areas) {
                base.changes.mark(area, serial_);
            }
        };
        canvas_->draw(list, serial_, base.image, base.serial);
        const Stopwatch stopwatch(Stage::read);
        mark(canvas_->changes().since(std::exchange(base.serial, serial_)));
        if (list.fade != std::exchange(base.fade, list.fade)) {
            mark({Rect::of(list.size)});
        }
        mark(std::exchange(base.overlaid, overlay_.areas(list)));
        mark(base.overlaid);

        for (const Rect area : base.changes.since(held)) {
            gl::copy_faded(list, area, base.image, image);
        }
        overlay_.draw(list, image);
    }

    bool has_raster_threads_;
    gl::Rasterizer rasterizer_;
    gl::OverlayPass overlay_{rasterizer_};
    std::optional<gl::IncrementalCanvas> canvas_;
    std::optional<BasePicture> base_;
    /// Of the latest list.
    std::vector<Rect> overdrawn_;
    Serial serial_ = 0;
};

Renderer::Renderer(const Mesa& mesa)
    : context_(mesa.make_context()), state_(std::make_unique<State>(mesa.has_raster_threads())) {}

Renderer::~Renderer() = default;

const Raster<float>& Renderer::nearness() const { return state_->nearness(); }

void Renderer::draw_once(const DrawList& list, MutableImageView image) { state_->draw_once(list, image); }

const ChangeMap& Renderer::draw(const DrawList& list, RenderTarget& target) {
    return state_->draw(list, target);
}

} // namespace seedreel
