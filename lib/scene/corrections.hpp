#pragma once

// A correction is a change to seedreel that mends a wrong result. Each output stores the revision of the
// program that made it, so that a later run can tell whether the output needs to be made again although its
// recipe is the same.

#include "io/encoding.hpp"
#include "scene/scene.hpp"

namespace seedreel {

/// The revision that new outputs store. An output that stores none has revision 0.
inline constexpr int current_revision = 1;

/// One row of the table of corrections.
struct Correction {
    /// The part of an output that a correction changes. A video's segments hold only its frames, so they stay
    /// valid after a correction to the sound.
    enum class Part : std::uint8_t { frames, sound };

    /// The first revision that has this correction.
    int revision;
    Part part;
    /// What earlier revisions did wrong, as a clause that follows "an earlier version".
    const char* reason;
    /// Returns whether the correction changes an output of this scene. The scene's assets must be loaded.
    bool (*changes)(const Scene& scene, const Encoding& encoding);
};

/// The corrections that change one output.
class Corrections {
public:
    Corrections() = default;
    /// Finds the corrections that change an output of this scene with this encoding. Call this only while no
    /// other thread runs, since examining an SVG forks a process.
    Corrections(const Scene& scene, const Encoding& encoding);

    /// Says why an output that was made at `revision` is wrong. The text is empty if the output is right.
    [[nodiscard]] std::string reason_against(int revision, bool has_sound = true) const;
    /// Returns the oldest revision that draws and encodes the same frames for this output as the current one.
    [[nodiscard]] int oldest_equal_revision() const;

private:
    std::vector<const Correction*> rows_;
};

} // namespace seedreel
