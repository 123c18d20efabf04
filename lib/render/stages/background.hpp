#pragma once

#include "core/image/pixel_types.hpp"
#include "core/image/plate.hpp"
#include "draw/geometry/geometry.hpp"
#include "render/stages/layer_stack.hpp"
#include "scene/scene.hpp"

namespace seedreel {

/// The stage that fades a drawn picture into its background, as between two rounds of pipes. A change reaches
/// only its own pixels.
class Fade {
public:
    static constexpr int bytes_per_pixel = sizeof(Premultiplied);

    /// The background is opaque or transparent.
    Plate<Premultiplied> operator()(const Plate<Premultiplied>& picture, const FadeMask& mask,
                                    Color background);

private:
    StageOutput<Premultiplied, std::pair<FadeMask, Color>> output_;
};

/// The stage that puts any underlay behind a drawn picture, and gives the result straight alpha. A change
/// reaches only its own pixels.
class Underlay {
public:
    static constexpr int bytes_per_pixel = sizeof(Color);

    /// `is_opaque` says that the result will have no see-through pixel.
    Plate<Color> operator()(const Plate<Premultiplied>& picture, const std::optional<Plate<Color>>& underlay,
                            bool is_opaque);

private:
    StageOutput<Color, std::pair<bool, bool>> output_;
};

/// The stage that gives the lens a whole picture in Light. A change reaches only its own pixels.
class LinearUnderlay {
public:
    static constexpr int bytes_per_pixel = sizeof(LinearRgba);

    /// Does for a studio's light what Fade and Underlay do for colours.
    Plate<LinearRgba> operator()(const Plate<LinearRgba>& picture, const FadeMask& mask, Color background,
                                 const std::optional<Plate<Color>>& underlay);
    /// For any other picture: the light that the tone curve takes back to it.
    Plate<LinearRgba> operator()(const Plate<Color>& picture);

private:
    StageOutput<LinearRgba, std::pair<FadeMask, Color>> output_;
};

/// What an image source has drawn for one moment, before the lens.
struct Drawing {
    /// A simulation gives premultiplied colours, or linear light if it has a studio and the lens keeps
    /// highlights. A sequence gives the finished colours of its shots.
    std::variant<Plate<Premultiplied>, Plate<LinearRgba>, Plate<Color>> picture;
    /// The mask says how far to fade the picture into `background`, which is transparent for a matte.
    FadeMask fade;
    Color background;
    /// The background colour and any sky, if the scene has layers behind it. The picture is then a matte.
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

    /// `Pixel` is Color, or Light for a lens that keeps highlights.
    template <class Pixel> Plate<Pixel> composite(const Drawing& drawing, const FrameTime& time);

    /// The memory that these stages may hold for each pixel of a scene's frame.
    static std::size_t bytes_per_pixel(const Scene& scene);

private:
    bool is_opaque_;
    Fade fade_;
    LayerStack back_layers_;
    Underlay underlay_;
    LinearUnderlay linear_underlay_;
};

} // namespace seedreel
