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

/// The file that a value was read from, as far as that matters to a path in the value.
struct Origin {
    /// Empty for the working directory.
    std::string folder;
    /// A recipe may be a stranger's, so it can name only files whose hash it knows.
    bool is_recipe = false;
    /// A built-in scene names only others like it, whatever files there are.
    bool is_built_in = false;
};

/// A TOML or JSON value, with the place that it was read from. Tables keep their order.
class Value {
public:
    using List = std::vector<Value>;
    using Table = std::vector<Member>;

    // NOLINTBEGIN(*-explicit-*): documents are written as literals
    /// An empty table.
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

    // Out of line, since every file that builds a document would compile them again.
    Value(const Value& other);
    Value(Value&& other) noexcept;
    Value& operator=(const Value& other);
    Value& operator=(Value&& other) noexcept;
    ~Value();

    /// Null unless the value is a bool, std::int64_t, double, std::string, List or Table as asked.
    template <class T> [[nodiscard]] const T* as() const { return std::get_if<T>(&data_); }
    template <class T> [[nodiscard]] T* as() { return std::get_if<T>(&data_); }

    /// Null unless this is a table with that key.
    [[nodiscard]] const Value* find(std::string_view key) const;
    /// This table's member, added as an empty table if it is missing.
    Member& member(std::string_view key);
    Value& operator[](std::string_view key);
    void erase(std::string_view key);

    /// "file:line:column" or a flag; empty for a value that the program made.
    [[nodiscard]] const std::string& where() const { return where_; }
    /// Gives this value and all inside it one place.
    void place(const std::string& where);
    void place_only(std::string where) { where_ = std::move(where); }

    /// How many seconds a beat lasts in the scene that this value is from; null if that has no tempo.
    [[nodiscard]] const Fraction* beat() const { return beat_.get(); }
    /// Gives this value and all inside it a beat.
    void set_beat(const std::shared_ptr<const Fraction>& seconds);

    [[nodiscard]] Origin origin() const { return origin_ ? *origin_ : Origin(); }
    /// Gives this value and all inside it an origin.
    void set_origin(const Origin& origin);

private:
    /// Calls `change` with this value and all inside it.
    void change_all(const std::function<void(Value&)>& change);

    std::variant<Table, List, bool, std::int64_t, double, std::string> data_;
    std::string where_;
    std::shared_ptr<const Fraction> beat_;
    std::shared_ptr<const Origin> origin_;
};

struct Member {
    std::string key;
    Value value;
    /// The key's own place.
    std::string where = {}; // NOLINT(readability-redundant-member-init): may be left out of literals
};

template <std::integral Integer> Value::Value(Integer number) : data_(static_cast<std::int64_t>(number)) {}

/// A list of anything that converts to values.
template <class Items> Value list_of(const Items& items) { return Value::List(items.begin(), items.end()); }

/// One item as itself, and any other number of them as a list.
template <class Items> Value alone_or_listed(const Items& items) {
    return items.size() == 1 ? Value(items.front()) : list_of(items);
}

/// On one line, with tables inline.
std::string to_toml(const Value& value);
/// Numbers keep their full precision. Bytes that are not UTF-8 become U+FFFD. Ends with a newline.
std::string to_json(const Value& value, bool indented = false);
/// For a message: the value, or "a list" or "a table".
std::string shown(const Value& value);

/// A whole file, with tables under their headers: [layers.title].
std::string to_toml_file(const Value& table);
/// One name of a dotted key, in quotes if it needs them.
std::string toml_key(const std::string& key);

/// A dotted key at which two documents differ, and its two values as TOML, or "absent".
struct Difference {
    std::string key;
    std::string before;
    std::string now;
};

std::vector<Difference> differences(const Value& before, const Value& now);

/// Gives the text of a JSON object piece by piece, where its first member is a list too long to hold.
class JsonStream {
public:
    explicit JsonStream(const std::string& list_name);

    /// Nothing stands for null.
    std::string item(const std::optional<Value>& value);
    /// What comes before an item whose text is made elsewhere.
    std::string next_item();
    /// Closes the list, and adds the object's other members.
    std::string end(const Value::Table& members);

private:
    /// What has yet to be given before the first item.
    std::string opening_;
};

} // namespace seedreel
