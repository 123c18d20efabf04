#pragma once

#include "core/image/pixel_types.hpp"
#include "core/image/plate.hpp"
#include "draw/geometry/geometry.hpp"
#include "render/stages/layer_stack.hpp"
#include "scene/scene.hpp"

namespace seedreel {

/// The stage that fades a drawn picture into its background, as between two rounds of pipes. It works on each
/// pixel alone, so it does not widen the dirty region.
class Fade {
public:
    static constexpr int bytes_per_pixel = sizeof(Premultiplied);

    /// Fades `picture` towards `background` by the amounts in `mask`. The background must be fully opaque or
    /// fully transparent.
    Plate<Premultiplied> operator()(const Plate<Premultiplied>& picture, const FadeMask& mask,
                                    Color background);

private:
    StageOutput<Premultiplied, std::pair<FadeMask, Color>> output_;
};

/// The stage that composites a drawn picture over an optional underlay, and converts the result to straight
/// alpha. It works on each pixel alone, so it does not widen the dirty region.
class Underlay {
public:
    static constexpr int bytes_per_pixel = sizeof(Color);

    /// Composites `picture` over `underlay`, if there is one. Set `is_opaque` if every pixel of the result
    /// will be opaque, so that the conversion to straight alpha can be skipped.
    Plate<Color> operator()(const Plate<Premultiplied>& picture, const std::optional<Plate<Color>>& underlay,
                            bool is_opaque);

private:
    StageOutput<Color, std::pair<bool, bool>> output_;
};

/// The stage that gives the lens a complete picture in linear RGBA, for a lens that keeps highlights. It
/// works on each pixel alone, so it does not widen the dirty region.
class LinearUnderlay {
public:
    static constexpr int bytes_per_pixel = sizeof(LinearRgba);

    /// Fades a studio-lit picture towards `background`, and composites it over `underlay`, if there is one.
    /// This is the linear RGBA equivalent of the Fade and Underlay stages.
    Plate<LinearRgba> operator()(const Plate<LinearRgba>& picture, const FadeMask& mask, Color background,
                                 const std::optional<Plate<Color>>& underlay);
    /// Converts a picture of 8-bit colours to the linear RGBA values that the tone curve maps back to those
    /// colours.
    Plate<LinearRgba> operator()(const Plate<Color>& picture);

private:
    StageOutput<LinearRgba, std::pair<FadeMask, Color>> output_;
};

/// What an image source has drawn for one moment, before the lens.
struct Drawing {
    /// The drawn pixels. A simulation gives premultiplied colours, or linear RGBA if it has a studio and the
    /// lens keeps highlights. A sequence gives the finished colours of its shots.
    std::variant<Plate<Premultiplied>, Plate<LinearRgba>, Plate<Color>> picture;
    /// The mask says how far to fade the picture into `background`, which is transparent for a matte.
    FadeMask fade;
    Color background;
    /// The background colour and any sky as a separate plate, if the scene has back layers. `picture` is then
    /// drawn on transparency, so that the layers can go between the two.
    std::optional<Plate<Color>> sky;
    /// The inverse depth of each pixel, if the scene has depth of field.
    std::optional<Plate<InverseDepth>> inverse_depth;
    /// The distance that `lens.focus = "auto"` stands for.
    double subject_distance = 1;
    /// If this is not 0, everything whose inverse depth is below it is the plain background.
    double plain_beyond = 0;
};

/// The stages that turn a drawing into a whole image: they fade it, and put it over the sky and the back
/// layers.
class BackgroundStages {
public:
    BackgroundStages(const Scene& scene, Size size);

    /// Fades a drawing, and composites it over the sky and the back layers. `Pixel` is Color, or LinearRgba
    /// for a lens that keeps highlights.
    template <class Pixel> Plate<Pixel> composite(const Drawing& drawing, const FrameTime& time);

    /// Returns how many bytes per pixel the background stages may hold for a scene.
    static std::size_t bytes_per_pixel(const Scene& scene);

private:
    bool is_opaque_;
    Fade fade_;
    LayerStack back_layers_;
    Underlay underlay_;
    LinearUnderlay linear_underlay_;
};

} // namespace seedreel
