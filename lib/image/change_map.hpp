#pragma once

#include "image/image.hpp"

#include <cstdint>
#include <vector>

namespace seedreel {

/// Where a picture has changed: areas that do not overlap, each made of whole blocks of a ChangeMap.
using Damage = std::vector<Rect>;

inline Damage whole(Size frame) { return {Rect::of(frame)}; }
inline bool touches(const Damage& damage, Rect area) {
    return std::ranges::any_of(damage, [area](Rect part) { return !part.within(area).empty(); });
}
/// Covers two sets of any areas, which may overlap and reach outside the frame.
Damage joined(Size frame, std::span<const Rect> some, std::span<const Rect> others);

/// Counts the frames that one worker has drawn, from 1.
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
    void mark(std::span<const Rect> areas, Serial serial);
    /// Every block marked later than `serial`.
    [[nodiscard]] Damage since(Serial serial) const;

    /// One serial for each block, for copying a map between processes.
    [[nodiscard]] std::span<Serial> serials() { return serials_; }
    [[nodiscard]] std::span<const Serial> serials() const { return serials_; }

private:
    Size size_;
    int columns_ = 0;
    std::vector<Serial> serials_;
};

} // namespace seedreel
