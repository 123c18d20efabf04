#pragma once

#include "compose/layer_stack.hpp"
#include "compose/weave.hpp"
#include "lens/shutter.hpp"
#include "scene/scene.hpp"
#include "stamp/painter.hpp"

namespace seedreel {

/// One moment of a frame as it leaves the lens. A frame has several for motion blur, and for each field.
struct Exposure {
    Plate<Color> picture;
    /// Its field, which is 0 or 1; its time after that field's; and how many moments the field has.
    int field = 0;
    Fraction delay;
    std::size_t count = 1;
};

/// The stages after the lens, which make one output's frames from pictures that several may share. It must
/// see every exposure, or else be told that all of the picture has changed.
class Finisher {
public:
    Finisher(const Scene& scene, Size size);

    /// Takes the next exposure of the frame at `time`. After the last, the result is that frame.
    Plate<Color> operator()(const Exposure& exposure, const FrameTime& time, Interlace interlace);

    /// What it may hold, for each pixel of its frame.
    static std::size_t bytes_per_pixel(const Scene& scene);

private:
    Scene scene_;
    LayerStack front_layers_;
    Shutter shutter_;
    std::optional<StampPainter> stamp_;
    Weave weave_;
};

} // namespace seedreel
