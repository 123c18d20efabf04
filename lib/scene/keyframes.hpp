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
    /// The source locations of `at` and `ease`, for error messages.
    std::string at_where;
    std::string ease_where;

    Keys keys();
};

/// Makes a field for a table dotted keys and their values. It is left out of recipes while it is empty.
Field overrides_field(std::vector<Override>& set);
Field keyframes_field(std::vector<KeyframeTable>& tables);

/// The facts about a scene that are needed to make its animation tracks.
struct TrackContext {
    /// Every key of the scene, under its dotted name.
    Keys keys;
    /// The scene's keys again, but bound to a scratch scene, so that values can be read and normalised
    /// without changing the real one.
    Keys scratch;
    /// The length of the loop, if the scene has one.
    std::optional<Fraction> loop;
};

/// Returns the index in `keys` of the key with this dotted name. Throws InputError if the key is unknown or
/// cannot be keyframed.
std::size_t find_movable(const std::string& name, const Keys& keys);
/// Returns a value as its key would write it, by reading it into the scratch key. Throws InputError if the
/// value is not allowed.
Value normalised(const Value& value, const Key& scratch);
/// Returns the value that the scene gives a key before any keyframes or reactions. Throws InputError if it
/// has none.
Value base_value(const Key& key);

/// Makes a track for each key that the [[keyframes]] tables set, and rewrites the tables' values as a recipe
/// has them. Throws one InputError with all that is wrong. A key that has no effect on the scene gets a
/// warning, and no track.
Animation make_tracks(std::vector<KeyframeTable>& tables, const TrackContext& context, Diagnostics& warnings);

} // namespace seedreel
