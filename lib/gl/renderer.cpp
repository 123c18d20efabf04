#include "gl/renderer.hpp"

#include "core/error.hpp"
#include "core/stopwatch.hpp"
#include "gl/develop.hpp"
#include "gl/painter.hpp"

#include <fmt/core.h>

namespace seedreel {

/// The settled shapes have a canvas of their own. The other shows the whole picture: each frame, the
/// parts of it that went stale are copied back from the first, and the live shapes are drawn over them.
class Renderer::State {
public:
    void draw(const DrawList& list, Frame& frame) {
        ++serial_;
        prepare(list);
        if (frame.image.size() != list.size) {
            frame.image = Image(list.size);
            frame.serial = 0;
        }
        if (list.size == picture_->format().size) {
            draw_changes(list);
            develop(list, frame);
        } else {
            draw_in_tiles(list, frame);
        }
        if (const GLenum error = gl::GetError(); error != GL_NO_ERROR) {
            throw MachineError(fmt::format("Mesa failed to draw a frame, with GL error {:#x}", error));
        }
        frame.serial = serial_;
        frame.changes = changes_;
    }

private:
    void prepare(const DrawList& list) {
        const gl::Canvas::Format format{
            {std::min(list.size.width, gl::max_canvas_side), std::min(list.size.height, gl::max_canvas_side)},
            list.camera && list.antialias ? 4 : 1,
            list.camera.has_value()};
        if (!picture_ || picture_->format() != format || list.size != whole_.size()) {
            const Stopwatch stopwatch(Stage::setup);
            settled_.reset();
            picture_.reset();
            picture_ = std::make_unique<gl::Canvas>(format);
            whole_ = Rect::of(list.size);
            changes_ = drawn_ = live_ = ChangeMap(list.size);
            resolved_ = {};
        }
    }

    void draw_changes(const DrawList& list) {
        const Stopwatch stopwatch(Stage::draw);
        if (list.generation() != generation_) {
            generation_ = list.generation();
            settled_count_ = 0;
            drawn_.mark(whole_, serial_);
        }
        if (settled_count_ < list.settled.size()) {
            if (!settled_) {
                settled_ = std::make_unique<gl::Canvas>(picture_->format());
            }
            if (settled_count_ == 0) {
                settled_->clear(whole_, list.background);
            }
            painter_.paint(std::span(list.settled).subspan(settled_count_), list,
                           {settled_.get(), whole_, &drawn_, serial_});
            settled_count_ = list.settled.size();
        }
        note_live_shapes(serial_ - 1);
        for (const Rect stale : drawn_.since(serial_ - 1)) {
            if (settled_count_ > 0) {
                picture_->copy(stale, *settled_, stale.left);
            } else {
                picture_->clear(stale, list.background);
            }
        }
        painter_.paint(list.live, list, {picture_.get(), whole_, &live_, serial_});
        note_live_shapes(serial_);
        gl::Finish();
    }

    /// Marks where one frame's live shapes lay as changed in this one.
    void note_live_shapes(Serial frame) {
        for (const Rect area : live_.since(std::max<Serial>(frame, 1) - 1)) {
            drawn_.mark(area, serial_);
        }
    }

    void develop(const DrawList& list, Frame& frame) {
        const Stopwatch stopwatch(Stage::read);
        // Solids cost more to read and may be veiled, so they are resolved once, into a picture that is kept.
        if (list.camera && resolved_.size() != list.size) {
            resolved_ = Image(list.size);
        }
        for (const Rect area : drawn_.since(serial_ - 1)) {
            changes_.mark(area, serial_);
            if (list.camera) {
                gl::resolve(*picture_, whole_, area, resolved_);
            }
        }
        if (list.veil != veil_) {
            veil_ = list.veil;
            changes_.mark(whole_, serial_);
        }
        for (const Rect area : changes_.since(frame.serial)) {
            if (list.camera) {
                gl::apply_veil(list, resolved_, area, frame.image);
            } else {
                gl::resolve(*picture_, whole_, area, frame.image);
            }
            if (list.background == transparent) {
                gl::unpremultiply(area, frame.image);
            }
        }
    }

    /// A frame too large for a canvas is drawn from nothing, a part at a time.
    void draw_in_tiles(const DrawList& list, Frame& frame) {
        const Stopwatch stopwatch(Stage::draw);
        const Rect canvas = Rect::of(picture_->format().size);
        for (int top = 0; top < list.size.height; top += canvas.height()) {
            for (int left = 0; left < list.size.width; left += canvas.width()) {
                const Rect tile = canvas.moved(left, top).within(whole_);
                picture_->clear(canvas, list.background);
                painter_.paint(list.settled, list, {picture_.get(), tile, &drawn_, serial_});
                painter_.paint(list.live, list, {picture_.get(), tile, &drawn_, serial_});
                gl::resolve(*picture_, tile, tile, frame.image);
            }
        }
        gl::apply_veil(list, frame.image, whole_, frame.image);
        if (list.background == transparent) {
            gl::unpremultiply(whole_, frame.image);
        }
        changes_.mark(whole_, serial_);
    }

    gl::Painter painter_;
    std::unique_ptr<gl::Canvas> settled_;
    std::unique_ptr<gl::Canvas> picture_;
    Rect whole_;
    Serial serial_ = 0;
    std::uint64_t generation_ = 0;
    std::size_t settled_count_ = 0;
    /// Where live shapes lay, where the picture's canvas changed, and where the frame changed.
    ChangeMap live_;
    ChangeMap drawn_;
    ChangeMap changes_;
    Image resolved_;
    Veil veil_;
};

Renderer::Renderer(const Mesa& mesa) : context_(mesa.make_context()), state_(std::make_unique<State>()) {}

Renderer::~Renderer() = default;

void Renderer::draw(const DrawList& list, Frame& frame) { state_->draw(list, frame); }

} // namespace seedreel
