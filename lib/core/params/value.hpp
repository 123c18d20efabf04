#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace seedreel {

class Fraction;
struct Member;

/// Describes the file that a value was read from, as far as is needed to resolve a path in the value.
struct Origin {
    /// The folder that relative paths start from. It is empty for the working directory.
    std::string folder;
    /// Whether the value is from a recipe. A recipe may come from a stranger, so it can name a file only
    /// together with its hash.
    bool is_recipe = false;
    /// Whether the value is from a built-in scene. A scene name in such a value always means another built-in
    /// scene, even if a file has that name.
    bool is_built_in = false;
};

/// A TOML or JSON value, with the source location that it was read from. Tables keep their order.
class Value {
public:
    using List = std::vector<Value>;
    using Table = std::vector<Member>;

    // NOLINTBEGIN(*-explicit-*): documents are written as literals
    /// Makes an empty table.
    Value();
    Value(bool flag);
    template <std::integral Integer> Value(Integer number);
    Value(double number);
    Value(std::string text);
    Value(std::string_view text);
    Value(const char* text);
    Value(List items);
    Value(Table members);
    // NOLINTEND(*-explicit-*)

    // The special members are defined out of line, or every file that builds a document would compile them
    // again.
    Value(const Value& other);
    Value(Value&& other) noexcept;
    Value& operator=(const Value& other);
    Value& operator=(Value&& other) noexcept;
    ~Value();

    /// Returns a pointer to the contents if they have the type T, and otherwise null. T is bool,
    /// std::int64_t, double, std::string, List or Table.
    template <class T> [[nodiscard]] const T* as() const { return std::get_if<T>(&data_); }
    template <class T> [[nodiscard]] T* as() { return std::get_if<T>(&data_); }

    /// Returns the value of a table's key. Returns null if this is not a table, or if it lacks the key.
    [[nodiscard]] const Value* find(std::string_view key) const;
    /// Returns this table's member with the key. A missing member is first added, with an empty table as its
    /// value.
    Member& member(std::string_view key);
    Value& operator[](std::string_view key);
    void erase(std::string_view key);

    /// Returns the value's source location, which is "file:line:column" or a flag. It is empty for a value
    /// that the program made.
    [[nodiscard]] const std::string& where() const { return where_; }
    /// Sets the source location of this value and of all values nested in it.
    void place(const std::string& where);
    void place_only(std::string where) { where_ = std::move(where); }

    /// Returns the length of a beat in seconds in this value's scene, or null if the scene has no tempo.
    [[nodiscard]] const Fraction* beat() const { return beat_.get(); }
    /// Sets the length of a beat, in seconds, for this value and all values nested in it.
    void set_beat(const std::shared_ptr<const Fraction>& seconds);

    [[nodiscard]] Origin origin() const { return origin_ ? *origin_ : Origin(); }
    /// Sets the origin of this value and of all values nested in it.
    void set_origin(const Origin& origin);

private:
    /// Calls `change` on this value and on all values nested in it.
    void change_all(const std::function<void(Value&)>& change);

    std::variant<Table, List, bool, std::int64_t, double, std::string> data_;
    std::string where_;
    std::shared_ptr<const Fraction> beat_;
    std::shared_ptr<const Origin> origin_;
};

struct Member {
    std::string key;
    Value value;
    /// The source location of the key, as opposed to that of its value.
    std::string where = {}; // NOLINT(readability-redundant-member-init): may be left out of literals
};

template <std::integral Integer> Value::Value(Integer number) : data_(static_cast<std::int64_t>(number)) {}

/// Makes a list Value from a range of items that convert to Value.
template <class Items> Value list_of(const Items& items) { return Value::List(items.begin(), items.end()); }

/// Returns a single item as a plain value, and any other number of items as a list.
template <class Items> Value alone_or_listed(const Items& items) {
    return items.size() == 1 ? Value(items.front()) : list_of(items);
}

/// Formats a value as TOML on one line, with inline tables.
std::string to_toml(const Value& value);
/// Formats a value as JSON that ends with a newline. Numbers keep their full precision, and bytes that are
/// not UTF-8 become U+FFFD.
std::string to_json(const Value& value, bool indented = false);
/// Describes a value for a message. A scalar is written out, and a container is called "a list" or "a table".
std::string shown(const Value& value);

/// Formats a table as a whole TOML file, with nested tables under headers such as [layers.title].
std::string to_toml_file(const Value& table);
/// Formats one part of a dotted key for TOML, in quotes if it needs them.
std::string toml_key(const std::string& key);

/// A dotted key at which two documents differ, and its two values as TOML, or "absent".
struct Difference {
    std::string key;
    std::string before;
    std::string now;
};

std::vector<Difference> differences(const Value& before, const Value& now);

/// Produces the text of a JSON object piece by piece. The object's first member is a list that may be too
/// long to hold in memory.
class JsonStream {
public:
    explicit JsonStream(const std::string& list_name);

    /// Returns the text that adds one item to the list. An empty `value` is written as null.
    std::string item(const std::optional<Value>& value);
    /// Returns the text that must come before the next item, for a caller that formats the item itself.
    std::string next_item();
    /// Returns the text that closes the list, adds `members` to the object, and closes the object.
    std::string end(const Value::Table& members);

private:
    /// The text that opens the object and its list. It is empty once it has been returned.
    std::string opening_;
};

} // namespace seedreel
