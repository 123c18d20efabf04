#pragma once

#include "core/patch.hpp"

#include <functional>

namespace seedreel::gl {

/// Where a frame's pixels go: into an image, or into a patch by way of strips that stay in the processor's
/// cache.
class Print {
public:
    /// Writes the pixels of a part of the frame.
    using Maker = std::function<void(Rect, Pixels)>;

    explicit Print(Image& image) : image_(&image) {}
    explicit Print(Patch& patch) : patch_(&patch) {}

    /// Has `make` write all of `area`, whose corner is even, in parts with even corners.
    void put(Rect area, const Maker& make) const;

private:
    Image* image_ = nullptr;
    Patch* patch_ = nullptr;
};

} // namespace seedreel::gl
