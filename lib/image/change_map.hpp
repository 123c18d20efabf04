#pragma once

#include "image/image.hpp"

#include <cstdint>
#include <vector>

namespace seedreel {

/// Counts the frames that one renderer has drawn, from 1.
using Serial = std::uint32_t;

/// For each block of an image, the serial of the last frame that changed it. Whoever holds something
/// made from an earlier frame, however much earlier, can ask what to make again.
class ChangeMap {
public:
    /// Pixels a side. Even, so that a block holds whole chroma samples.
    static constexpr int block = 16;

    ChangeMap() = default;
    explicit ChangeMap(Size size);
    static std::size_t blocks_in(Size size);

    /// `area` may reach outside the image.
    void mark(Rect area, Serial serial);
    /// Disjoint rectangles that cover every block marked later than `serial`.
    [[nodiscard]] std::vector<Rect> since(Serial serial) const;

    /// One serial for each block, for copying a map between processes.
    [[nodiscard]] std::span<Serial> serials() { return serials_; }
    [[nodiscard]] std::span<const Serial> serials() const { return serials_; }

private:
    Size size_;
    int columns_ = 0;
    std::vector<Serial> serials_;
};

} // namespace seedreel
