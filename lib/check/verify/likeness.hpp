#pragma once

#include "check/verify/faults.hpp"

namespace seedreel {

/// A frame's mean levels on a coarse grid over the source's picture, which scaling and a new tone curve leave
/// much alike. It tells frames of two videos apart, where their stamps are the same.
class Fingerprint {
public:
    Fingerprint(const DecodedFrame& frame, const FoundStamp& stamp);

    /// Whether this frame shows something other than the input's frame of the same number did.
    [[nodiscard]] std::optional<PictureFault> fault_against(const Fingerprint& input) const;

private:
    static constexpr int columns = 32;
    static constexpr int rows = 18;
    /// For a cell that has a part of the stamp, or is not in the frame.
    static constexpr std::uint8_t unknown = 255;

    std::array<std::uint8_t, std::size_t{columns} * rows> levels_{};
};

} // namespace seedreel
