#include "gl/renderer.hpp"

#include "core/error.hpp"
#include "core/stopwatch.hpp"
#include "gl/compositor.hpp"
#include "gl/develop.hpp"

#include <fmt/core.h>

namespace seedreel {

class Renderer::State {
public:
    explicit State(bool has_raster_threads) : has_raster_threads_(has_raster_threads) {}

    void draw(const DrawList& list, Frame& frame) {
        ++serial_;
        if (!compositor_ || !compositor_->suits(list)) {
            compositor_.emplace(painter_, list, has_raster_threads_);
            unveiled_ = {};
        }
        if (frame.image.size() != list.size) {
            const Stopwatch stopwatch(Stage::setup);
            frame.image = Image(list.size);
            frame.serial = 0;
        }
        const bool is_one_sheet = std::max(list.size.width, list.size.height) <= gl::max_sheet_side;
        if (list.camera && is_one_sheet) {
            draw_solids(list, frame);
        } else {
            compositor_->draw(list, serial_, frame.image, frame.serial);
            // Only solids have a veil, and these were drawn from nothing.
            if (!list.veil.cover.empty()) {
                gl::apply_veil(list, frame.image, Rect::of(list.size), frame.image);
            }
            frame.changes = compositor_->changes();
        }
        if (list.background == transparent) {
            const Stopwatch stopwatch(Stage::read);
            for (const Rect area : frame.changes.since(frame.serial)) {
                gl::unpremultiply(area, frame.image);
            }
        }
        if (const GLenum error = gl::GetError(); error != GL_NO_ERROR) {
            throw MachineError(fmt::format("Mesa failed to draw a frame, with GL error {:#x}", error));
        }
        frame.serial = serial_;
    }

private:
    /// Solids cost more to read and may be veiled, so they are read once, into a picture that is kept.
    void draw_solids(const DrawList& list, Frame& frame) {
        if (unveiled_.size() != list.size) {
            const Stopwatch stopwatch(Stage::setup);
            unveiled_ = Image(list.size);
            changes_ = ChangeMap(list.size);
        }
        compositor_->draw(list, serial_, unveiled_, serial_ - 1);
        const Stopwatch stopwatch(Stage::read);
        for (const Rect area : compositor_->changes().since(serial_ - 1)) {
            changes_.mark(area, serial_);
        }
        if (list.veil != veil_) {
            veil_ = list.veil;
            changes_.mark(Rect::of(list.size), serial_);
        }
        for (const Rect area : changes_.since(frame.serial)) {
            gl::apply_veil(list, unveiled_, area, frame.image);
        }
        frame.changes = changes_;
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

} // namespace seedreel
