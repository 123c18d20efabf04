#pragma once

#include "gl/raster/canvas.hpp"
#include "image/raster.hpp"
#include "light/studio_lighting.hpp"

namespace seedreel::gl {

/// Turns what is on a canvas into a list's pixels: by averaging the samples, or for a studio by lighting
/// them. It also keeps the solids' depths, if the list asks.
class Resolver {
public:
    /// Returns the areas that must be resolved again even where no shape has changed. The list must last
    /// until the next call.
    std::vector<Rect> begin_frame(const DrawList& list);

    /// The canvas holds `tile`, and is null where there is only the background. `area` is a part of the tile,
    /// in whole blocks of a ChangeMap.
    void resolve(const Canvas* canvas, Rect tile, Rect area, MutableImageView image);

    /// One over each pixel's distance along the camera's forward axis; 0 where there is no solid.
    [[nodiscard]] const Raster<float>& nearness() const { return nearness_; }

private:
    void resolve_background(Rect area, MutableImageView image);
    /// These two work on what has been read into `strips_`.
    void light(Rect strip, MutableImageView image);
    void keep_depths(Rect strip, const Sampling& sampling);

    const DrawList* list_ = nullptr;
    std::optional<StudioLighting> lighting_;
    Raster<float> nearness_;
    /// For each of the canvas's textures, a strip of it.
    std::array<std::vector<std::uint32_t>, 4> strips_;
};

} // namespace seedreel::gl
