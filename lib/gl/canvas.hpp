#pragma once

#include "core/image.hpp"
#include "gl/api.hpp"

#include <optional>
#include <vector>

namespace seedreel::gl {

/// The most pixels a side that are drawn in one pass, and how far geometry may reach beyond them.
/// Together they fill the viewport of vertex.glsl, so Mesa never clips.
inline constexpr int max_canvas_side = 4096;
inline constexpr int guard_band = 2048;

/// What shapes are drawn on: a colour buffer for each sample of a pixel, with a depth buffer for solids.
/// Colours are whole words with premultiplied alpha, which GL neither converts nor blends.
class Canvas {
public:
    struct Format {
        Size size;
        /// 1 or 4.
        int samples = 1;
        bool depth = false;

        friend bool operator==(const Format&, const Format&) = default;
    };

    /// Throws MachineError if there is no memory for it.
    explicit Canvas(const Format& format);

    [[nodiscard]] const Format& format() const { return format_; }

    /// Makes one sample's buffers the target for drawing and reading.
    void bind(int sample) const;
    void clear(Rect area, Color color) const;
    /// Fills `area` with the same rows of `from`, starting at its column `from_left`.
    void copy(Rect area, const Canvas& from, int from_left) const;
    /// `stride` is in pixels.
    void read(int sample, Rect area, Color* pixels, int stride) const;

private:
    struct Layer {
        Handle framebuffer;
        Handle color;
        std::optional<Handle> depth;
    };

    Format format_;
    std::vector<Layer> layers_;
};

} // namespace seedreel::gl
