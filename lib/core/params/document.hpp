#pragma once

#include "core/base/error.hpp"
#include "core/params/value.hpp"

namespace seedreel {

inline constexpr std::size_t max_document_bytes = std::size_t{1} << 20U;
/// The size limit for a recipe. It is higher than a scene file's, because a recipe writes out what a scene
/// file may abbreviate or inherit.
inline constexpr std::size_t max_recipe_bytes = std::size_t{8} << 20U;
inline constexpr int max_key_depth = 16;

/// Parses a TOML file into a Value, without interpreting any key. `name` is the file's name in the values'
/// locations. Throws an InputError for the first syntax error.
Value parse_document(std::string_view bytes, const std::string& name);

/// Parses the TOML that an output stores. It works like `parse_document`, but has a higher size limit.
Value parse_recipe(std::string_view bytes, const std::string& name);

/// One `--set`, shorthand flag or suite entry: a dotted key and the value that replaces the file's.
struct Override {
    std::string key;
    Value value;
};

/// Makes an override whose value is kept as text, which every key's reader accepts. `where` is its location
/// for error messages.
Override make_override(std::string key, std::string_view text, const std::string& where);
/// Parses an override of the form "KEY=VALUE". The value is read as TOML if it starts with a quote or a
/// bracket, and otherwise as text. For a key that ends in ".text", only one whole quoted string is TOML.
Override parse_override(std::string_view assignment, const std::string& where);
/// Replaces a value of the document. In the key, a number from 1 names an item of a list, as in
/// shots.2.duration.
void apply(const Override& entry, Value& root);
/// Returns the overrides in a table such as `{ "pipes.zoom" = 2 }`. Without the quotes, the key makes nested
/// tables, which mean the same. Throws InputError.
std::vector<Override> read_overrides(const Value& table);

/// Returns the value at a dotted key, or null if the document has none.
const Value* find_dotted(const Value& root, std::string_view dotted_key);
/// Returns the source location of a dotted key's value. If the document lacks the key, it returns the
/// location of the nearest enclosing table.
std::string place_of(const Value& root, const std::string& dotted_key);

/// Merges `top` into `base`. Tables are merged key by key, and any other value of `top` replaces that of
/// `base`.
void merge_into(Value& base, const Value& top);

} // namespace seedreel
