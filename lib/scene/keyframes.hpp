// The [[keyframes]] of a scene file, and how they become a track for each key.
#pragma once

#include "core/params/document.hpp"
#include "scene/animation.hpp"

namespace seedreel {

/// One [[keyframes]] table.
struct KeyframeTable {
    Fraction at;
    Ease ease;
    std::vector<Override> set;
    /// The places of `at` and `ease` in the file.
    std::string at_where;
    std::string ease_where;

    Keys keys();
};

/// A table of dotted keys and their values. It is left out of recipes while it is empty.
Field overrides_field(std::vector<Override>& set);
Field keyframes_field(std::vector<KeyframeTable>& tables);

/// What the tracks are made against.
struct TrackContext {
    /// Every key of the scene, under its dotted name.
    Keys keys;
    /// The same keys of another scene, through which values are read and normalised.
    Keys scratch;
    /// The length of the loop, if the scene has one.
    std::optional<Fraction> loop;
};

/// These throw InputError. They give the index of a key that can be keyframed, a value as the key would write
/// it, and the value that the scene gives the key.
std::size_t find_movable(const std::string& name, const Keys& keys);
Value normalised(const Value& value, const Key& scratch);
Value own_value(const Key& key);

/// Checks the tables, and rewrites their values as a recipe has them. Throws one InputError with all that is
/// wrong. A key that has no effect on the scene gets a warning, and no track.
Animation make_tracks(std::vector<KeyframeTable>& tables, const TrackContext& context, Diagnostics& warnings);

} // namespace seedreel
