#pragma once

#include "core/base/error.hpp"
#include "core/params/value.hpp"

namespace seedreel {

inline constexpr std::size_t max_document_bytes = std::size_t{1} << 20U;
/// A recipe spells out what a scene file may abbreviate, or leave to those that it extends.
inline constexpr std::size_t max_recipe_bytes = std::size_t{8} << 20U;
inline constexpr int max_key_depth = 16;

/// A TOML file as it was written, before any key has a meaning. `name` begins every place in the result.
/// Throws an InputError for the first mistake of syntax.
Value parse_document(std::string_view bytes, const std::string& name);

/// The same for what an output stores, which may be longer.
Value parse_recipe(std::string_view bytes, const std::string& name);

/// One `--set`, shorthand flag or suite entry: a dotted key and the value that replaces the file's.
struct Override {
    std::string key;
    Value value;
};

/// A value that is kept as text, since every reader takes text.
Override make_override(std::string key, std::string_view text, const std::string& where);
/// "KEY=VALUE". The value is TOML if it starts with a quote or a bracket, and else text.
Override parse_override(std::string_view assignment, const std::string& where);
void apply(const Override& edit, Value& root);
/// The edits in a table such as `{ "pipes.zoom" = 2 }`. Without the quotes that is nested tables, and means
/// the same. Throws InputError.
std::vector<Override> read_overrides(const Value& table);

/// The value at a dotted key; null if the document has none.
const Value* find_dotted(const Value& root, std::string_view dotted_key);
/// The place of a dotted key. For a key that the document lacks, it is the place of the nearest table.
std::string place_of(const Value& root, const std::string& dotted_key);

/// Lays `top` over `base`: tables merge, and any other value replaces.
void merge_into(Value& base, const Value& top);

} // namespace seedreel
