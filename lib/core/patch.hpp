#pragma once

#include "core/yuv.hpp"

namespace seedreel {

/// Areas of an opaque picture in 4:2:0, packed one after another. Areas have even edges.
class Patch {
public:
    /// Empties it, for a picture of this size. It keeps its memory.
    void start(Size picture);
    void add(Rect area, Pixels pixels);
    /// Writes each area in its place.
    void apply(const Planes& picture) const;

private:
    std::vector<Rect> areas_;
    std::vector<std::uint8_t> bytes_;
    std::size_t used_ = 0;
};

} // namespace seedreel
