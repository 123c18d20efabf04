#pragma once

#include "compose/fade.hpp"
#include "compose/finisher.hpp"
#include "compose/light_underlay.hpp"
#include "compose/underlay.hpp"
#include "lens/bloom.hpp"
#include "lens/depth_of_field.hpp"
#include "lens/film.hpp"

namespace seedreel {

/// A scene's world at one moment, as it was drawn and lit: the input of the stages.
struct Drawing {
    /// It is Light for a studio whose lens keeps highlights.
    std::variant<Plate<Premultiplied>, Plate<Light>> picture;
    /// How far to fade it, and into what: the background, or for a matte nothing.
    FadeMask fade;
    Color background;
    /// For a scene with layers behind it, the background and any sky. The picture is then a matte.
    std::optional<Plate<Color>> sky;
    /// For a scene with depth of field, how near each pixel is, and the distance of its subject.
    std::optional<Plate<Nearness>> nearness;
    double subject_distance = 1;
    /// If not 0, there is only the plain background beyond this nearness.
    double plain_beyond = 0;
};

using TakeExposure = std::function<void(const Exposure&)>;

/// Takes one scene's drawings of one size through the stages up to the end of the lens. A Finisher has the
/// rest. It needs no Mesa.
///
/// A stage is a class with an `operator()` from plates to a plate, and a `bytes_per_pixel`. It never writes
/// to its input, so one plate can go to several stages.
class Compositor {
public:
    /// The drawing of a moment; or for an edit, its shots' finished picture.
    using Input = std::variant<Drawing, Plate<Color>>;
    using Draw = std::function<Input(const FrameTime& time)>;

    Compositor(const Scene& scene, Size size);
    Compositor(const Compositor&) = delete;
    Compositor& operator=(const Compositor&) = delete;

    /// Hands on each moment of a frame: the frame's own time first, and then any later ones for motion blur
    /// and for a second field.
    void expose(const FrameTime& time, Interlace interlace, const Draw& draw, const TakeExposure& take);

    /// What the stages that a scene uses may hold, for each pixel of its frame.
    static std::size_t bytes_per_pixel(const Scene& scene);

private:
    void expose_field(int field, const FrameTime& time, const Draw& draw, const TakeExposure& take);
    /// One moment, with its back layers, as far as the film. `Pixel` is Light if the lens keeps highlights.
    template <class Pixel> Plate<Pixel> through_lens(const FrameTime& time, const Draw& draw);
    template <class Pixel> Plate<Pixel> flattened(const Drawing& drawing, const FrameTime& time);
    template <class Pixel> Plate<Pixel> as(const Plate<Color>& picture);

    Scene scene_;
    /// With its keyframes applied.
    Lens lens_;
    Animator lens_animator_;

    Fade fade_;
    LayerStack back_layers_;
    Underlay underlay_;
    LightUnderlay light_underlay_;
    /// A scene uses one of each pair.
    std::tuple<DepthOfField<Color>, DepthOfField<Light>> depth_of_field_;
    std::tuple<Bloom<Color>, Bloom<Light>> bloom_;
    LightShutter light_shutter_;
    Film film_;
};

} // namespace seedreel
