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
    /// Its value at a frame's time is used, as if the scene had that value.
    keyed,
    /// The same, for an angle in degrees: a loop may end whole turns from where it began.
    turning,
    /// The same as `keyed`, for a value that is used only as a finished picture is laid on another, so that
    /// nothing need be painted again.
    blending,
    /// It is a speed, which is summed over time.
    integrated,
};

/// The earliest part of the work that a key's value can change. A key never changes the parts that are listed
/// before its own. `scene/effects` derives from this which outputs share an image and what `--update` can
/// keep, and `tests/unit/effects_test.cpp` checks every declaration. The default is always safe.
enum class Affects : std::uint8_t {
    /// The simulation, and so the STATE hash.
    motion,
    /// The rendered image, up to the end of the lens.
    image,
    /// What is drawn over the image for each output: the front layers and the stamp.
    front_layers,
    /// Which frames the output has. In a loop, a sequence or a stamp, the frames themselves show that too.
    length,
    /// The sound. Reactions, spectra, captions and the stamp carry that into the frames.
    sound,
    /// How a video stores its frames.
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

/// What a key holds, where that decides how a table's cell is read.
enum class ValueType : std::uint8_t {
    other,
    integer,
    /// Any other number, such as a time or a rate.
    number,
    /// A text or a path, which is taken letter for letter.
    literal,
};

struct NumberBounds {
    double least;
    double most;
};

/// How one struct member is read, written and described. It refers to the member and must not outlive it.
struct Field {
    /// In words: "1 to 10000".
    std::string range;
    /// JSON Schema.
    Value schema;
    /// Throws InputError.
    std::function<void(const Value&)> read;
    /// Nothing for a member that is left out of files.
    std::function<std::optional<Value>()> write;
    /// For a member that is a table, its own keys.
    std::function<Keys()> keys = nullptr;
    /// Sets the member `t` of the way between two values that `write` gave. Only numbers and colours have it.
    std::function<void(const Value& from, const Value& to, double t)> mix = nullptr;
    Keyframing motion = Keyframing::fixed;
    ValueType type = ValueType::other;
    /// A table's declaration also holds for all the keys in it.
    Affects affects = Affects::motion;
    Scope scope = Scope::scene;
    /// For a member that is always one number.
    std::optional<NumberBounds> bounds = std::nullopt;
    /// For a fixed key, what to tell someone who keyframes it.
    std::string why_fixed = {}; // NOLINT(readability-redundant-member-init): may be left out of literals
};

/// A condition on the other keys, and the same in words: `style is "tiles"`.
struct Condition {
    std::string text;
    std::function<bool()> holds;
};

/// The one declaration of a key. Files, `--set`, `init`, `schema`, recipes and the manual come from it.
struct Key {
    std::string name;
    Field field;
    std::string help;
    /// Without it the key is always used.
    std::optional<Condition> used_if = std::nullopt;

    [[nodiscard]] bool is_used() const { return !used_if || used_if->holds(); }
};

/// Says where a key belongs that is not in this table, or nothing if it belongs nowhere.
using Misplaced = std::function<std::string(const std::string& key)>;

/// Reads every member of `table`, and adds an error for each wrong or unknown one.
/// `prefix` is the table's dotted name with its last dot, for messages.
void read_table(const Value& table, const Keys& keys, const std::string& prefix, Diagnostics& errors,
                const Misplaced& misplaced = {});
/// The keys that are used, with their present values.
Value write_table(const Keys& keys);
std::string ignored_key_text(const std::string& name, const Condition& condition);
/// A warning for each member of `table` that the other keys make useless.
Diagnostics unused_keys(const Value& table, const Keys& keys, const std::string& prefix);
/// The JSON Schema of a table with these keys.
Value table_schema(const Keys& keys);
/// The keys as a scene file, each under a comment with its meaning and range. Those not in use are commented
/// out.
std::string annotated_table(const Keys& keys, const std::string& prefix = {});

Words key_names(const Keys& keys);
bool has_key(const Keys& keys, const std::string& name);
/// The same keys, with each table replaced by its own keys under dotted names.
Keys flattened(const Keys& keys, const std::string& prefix = {});

} // namespace seedreel
