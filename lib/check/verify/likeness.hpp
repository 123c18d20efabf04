#pragma once

#include "check/verify/faults.hpp"

namespace seedreel {

/// A frame's mean luma on a coarse grid over the source's picture, which changes little with scaling or a new
/// tone curve. It tells apart frames from two videos that have the same stamps.
class Fingerprint {
public:
    Fingerprint(const DecodedFrame& frame, const FoundStamp& stamp);

    /// Returns a fault if this frame shows a different picture from `input`, the fingerprint of the input's
    /// frame with the same number.
    [[nodiscard]] std::optional<PictureFault> fault_against(const Fingerprint& input) const;

private:
    static constexpr int columns = 32;
    static constexpr int rows = 18;
    /// The level that marks a grid cell as unusable, because it overlaps the stamp or lies outside the frame.
    static constexpr std::uint8_t unknown = 255;

    std::array<std::uint8_t, std::size_t{columns} * rows> levels_{};
};

} // namespace seedreel
