#include "gl/renderer.hpp"

#include "core/error.hpp"
#include "core/stopwatch.hpp"
#include "gl/compositor.hpp"
#include "gl/develop.hpp"

#include <fmt/core.h>

#include <cassert>

namespace seedreel {

class Renderer::State {
public:
    explicit State(bool has_raster_threads) : has_raster_threads_(has_raster_threads) {}

    void draw(const DrawList& list, Frame& frame) {
        if (frame.image.size() != list.size) {
            const Stopwatch stopwatch(Stage::setup);
            frame.image = Image(list.size);
            frame.serial = 0;
        }
        const Serial shown = frame.serial;
        draw(list, gl::Print(frame.image), shown, frame);
        if (list.background == transparent) {
            const Stopwatch stopwatch(Stage::read);
            for (const Rect area : frame.changes.since(shown)) {
                gl::unpremultiply(area, frame.image);
            }
        }
    }

    void draw_patch(const DrawList& list, Serial shown, Frame& frame) {
        assert(list.background != transparent);
        frame.image = {};
        frame.patch.start(list.size);
        draw(list, gl::Print(frame.patch), shown, frame);
    }

private:
    void draw(const DrawList& list, const gl::Print& print, Serial shown, Frame& frame) {
        ++serial_;
        if (!compositor_ || !compositor_->suits(list)) {
            compositor_.emplace(painter_, list, has_raster_threads_);
            unveiled_ = {};
        }
        // A frame of several sheets is drawn from nothing, so only a veil needs a kept picture.
        const bool is_kept = list.camera && (compositor_->is_one_sheet() || !list.veil.cover.empty());
        if (is_kept) {
            draw_solids(list, print, shown);
        } else {
            compositor_->draw(list, serial_, print, shown);
        }
        if (const GLenum error = gl::GetError(); error != GL_NO_ERROR) {
            throw MachineError(fmt::format("Mesa failed to draw a frame, with GL error {:#x}", error));
        }
        frame.changes = is_kept ? changes_ : compositor_->changes();
        frame.serial = serial_;
    }

    /// Solids cost more to read and may be veiled, so they are read once, into a picture that is kept.
    void draw_solids(const DrawList& list, const gl::Print& print, Serial shown) {
        if (unveiled_.size() != list.size) {
            const Stopwatch stopwatch(Stage::setup);
            unveiled_ = Image(list.size);
            changes_ = ChangeMap(list.size);
        }
        compositor_->draw(list, serial_, gl::Print(unveiled_), serial_ - 1);
        const Stopwatch stopwatch(Stage::read);
        for (const Rect area : compositor_->changes().since(serial_ - 1)) {
            changes_.mark(area, serial_);
        }
        if (list.veil != veil_) {
            veil_ = list.veil;
            changes_.mark(Rect::of(list.size), serial_);
        }
        for (const Rect area : changes_.since(shown)) {
            gl::apply_veil(list, unveiled_, area, print);
        }
    }

    bool has_raster_threads_;
    gl::Painter painter_;
    std::optional<gl::Compositor> compositor_;
    Serial serial_ = 0;
    Image unveiled_;
    Veil veil_;
    /// Of the picture with its veil.
    ChangeMap changes_;
};

Renderer::Renderer(const Mesa& mesa)
    : context_(mesa.make_context()), state_(std::make_unique<State>(mesa.has_raster_threads())) {}

Renderer::~Renderer() = default;

void Renderer::draw(const DrawList& list, Frame& frame) { state_->draw(list, frame); }

void Renderer::draw_patch(const DrawList& list, Serial shown, Frame& frame) {
    state_->draw_patch(list, shown, frame);
}

} // namespace seedreel
