#pragma once

#include "core/base/error.hpp"
#include "core/image/color.hpp"
#include "core/params/units.hpp"
#include "core/params/value.hpp"

#include <functional>
#include <optional>

namespace seedreel {

struct Key;
using Keys = std::vector<Key>;

/// What keyframes may do with a key.
enum class Keyframing : std::uint8_t {
    fixed,
    /// The key's value at a frame's time is used, as if the scene had that value.
    keyed,
    /// The key is keyframed and is an angle in degrees, so a loop may end whole turns from where it began.
    turning,
    /// The key is keyframed, but is used only when a finished image is composited over another, so a change
    /// to it needs no repainting.
    blending,
    /// The key is a speed, whose keyframed value is integrated over time.
    integrated,
};

/// The earliest part of the work that a key's value can change. A key never changes the parts that are listed
/// before the one that it declares. `scene/effects` derives from this which outputs share an image and what
/// `--update` can keep, and `tests/unit/effects_test.cpp` checks every declaration. The default, `motion`, is
/// always safe.
enum class Affects : std::uint8_t {
    /// The key can change the simulation, and so the STATE hash.
    motion,
    /// The key can change the rendered image, up to the end of the lens.
    image,
    /// The key can change what is drawn over the image for each output: the front layers and the stamp.
    front_layers,
    /// The key can change which frames the output has. In a loop, a sequence or a stamped video, that changes
    /// the frames' pixels too.
    length,
    /// The key can change the sound. Reactions, spectra, captions and the stamp carry that into the frames.
    sound,
    /// The key can change only how a video is encoded.
    encoding,
};

/// Who decides a key's value when a scene is used as a shot.
enum class Scope : std::uint8_t {
    /// The shot keeps the value that its scene gives.
    scene,
    /// The shot takes the value of its sequence.
    sequence,
    /// The key describes a whole video, so a shot drops it.
    video,
};

/// The type of a key's value, as far as it decides how a cell of a `--table` file is read.
enum class ValueType : std::uint8_t {
    other,
    integer,
    /// The value is a number that need not be an integer, such as a time or a rate.
    number,
    /// The value is a text or a path, which is used exactly as written.
    literal,
};

struct NumberBounds {
    double least;
    double most;
};

/// How one struct member is read, written and described. It refers to the member and must not outlive it.
struct Field {
    /// The allowed values in words, such as "1 to 10000".
    std::string range;
    /// The JSON Schema of the value.
    Value schema;
    /// Parses a value and stores it in the member. Throws InputError if the value is not allowed.
    std::function<void(const Value&)> read;
    /// Returns the member's value as files write it, or nothing if files leave the member out.
    std::function<std::optional<Value>()> write;
    /// Returns the nested keys of a member that is a table. It is null for other members.
    std::function<Keys()> keys = nullptr;
    /// Sets the member to the fraction `t` of the way between two values that `write` returned. It is null
    /// for a member that cannot be interpolated.
    std::function<void(const Value& from, const Value& to, double t)> mix = nullptr;
    Keyframing motion = Keyframing::fixed;
    ValueType type = ValueType::other;
    /// The earliest part of the work that this field can change. A table's declaration also holds for all the
    /// keys in it.
    Affects affects = Affects::motion;
    Scope scope = Scope::scene;
    /// The least and greatest allowed values, if the member is always a single number.
    std::optional<NumberBounds> bounds = std::nullopt;
    /// The reason to give a user who tries to keyframe this key, if it cannot be keyframed.
    std::string why_fixed = {}; // NOLINT(readability-redundant-member-init): may be left out of literals
};

/// A condition on other keys, as a test and as words for messages, such as `style is "tiles"`.
struct Condition {
    std::string text;
    std::function<bool()> holds;
};

/// The one declaration of a key. Files, `--set`, `init`, `schema`, recipes and the manual come from it.
struct Key {
    std::string name;
    Field field;
    std::string help;
    /// The condition under which the key has an effect. A key with no condition always has one.
    std::optional<Condition> used_if = std::nullopt;

    [[nodiscard]] bool is_used() const { return !used_if || used_if->holds(); }
};

/// A function that takes a key that is unknown in a table, and returns advice on where the key belongs. It
/// returns an empty string if the key belongs nowhere.
using Misplaced = std::function<std::string(const std::string& key)>;

/// Reads every member of `table`, and adds an error for each wrong or unknown one.
/// `prefix` is the table's dotted name with its last dot, for messages.
void read_table(const Value& table, const Keys& keys, const std::string& prefix, Diagnostics& errors,
                const Misplaced& misplaced = {});
/// Returns a table of the keys that are in use, with their current values.
Value write_table(const Keys& keys);
std::string ignored_key_text(const std::string& name, const Condition& condition);
/// Returns a warning for each member of `table` that has no effect because of the other keys' values.
Diagnostics unused_keys(const Value& table, const Keys& keys, const std::string& prefix);
/// Returns the JSON Schema of a table with these keys.
Value table_schema(const Keys& keys);
/// Formats the keys as a scene file, each under a comment with its meaning and range. Keys that are not in
/// use are commented out.
std::string annotated_table(const Keys& keys, const std::string& prefix = {});

Words key_names(const Keys& keys);
bool has_key(const Keys& keys, const std::string& name);
/// Returns the keys with each nested table replaced by the keys in it, under dotted names.
Keys flattened(const Keys& keys, const std::string& prefix = {});

} // namespace seedreel
