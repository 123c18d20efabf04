#pragma once

#include "pipeline/plan.hpp"

namespace seedreel {

/// What earlier runs left of one seed's output that this run can keep.
struct Kept {
    /// The finished video.
    bool whole = false;
    /// By position for PNG frames, by index for segments. Empty if nothing is kept.
    std::vector<std::uint8_t> units;

    [[nodiscard]] bool has(std::int64_t unit) const {
        return whole || (unit < std::ssize(units) && units[static_cast<std::size_t>(unit)] != 0);
    }
};

/// Reads all that the output's names hold. What is not whole is not kept; what belongs to another recipe
/// is an InputError that names the key.
Kept find_kept(const Plan& plan, const Output& output, const Scene& scene, int threads);

/// Warns of frames that lie past the end of the scene in a sequence's folder.
void report_later_frames(const Plan& plan, const Output& output, std::int64_t seed, Diagnostics& warnings);

} // namespace seedreel
