#pragma once

#include "draw/camera.hpp"
#include "image/raster.hpp"
#include "kinds/pipes/options.hpp"

namespace seedreel::pipes {

/// Which cells `avoid` and `fill` leave to the pipes. It looks through the camera at the layers as the scene
/// gives them, before any animation. They are painted at one size for each shape of frame, so that a preview
/// has the same pipes.
class LayerMask {
public:
    /// The layers must exist and be loaded, and the camera must be fixed.
    LayerMask(const Options& options, const Settings& settings);

    [[nodiscard]] bool allows(Cell cell) const;

private:
    /// A layer's alpha as a summed-area table. It is empty if the key names no layer.
    class Coverage {
    public:
        Coverage(const std::string& name, const Settings& settings, Size size, bool as_block);

        [[nodiscard]] bool is_empty() const { return sums_.area().empty(); }
        /// The share of a square that the layer covers.
        [[nodiscard]] double around(Vec2 centre, double reach) const;

    private:
        Raster<int> sums_;
    };

    Size size_;
    Camera camera_;
    /// In cells, from a cell's middle.
    double clearance_;
    std::vector<Coverage> avoided_;
    Coverage filled_;
};

} // namespace seedreel::pipes
