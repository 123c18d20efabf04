#pragma once

#include "core/params/document.hpp"
#include "core/params/keys.hpp"
#include "run/batch/name_template.hpp"
#include "run/batch/table.hpp"

namespace seedreel {

// The rows of `--table` and the combinations of `--vary`: each changes the scene, and makes a job of its own.

struct Variant {
    /// Its place, for messages, and its label on a contact sheet. A run with no variants has one with
    /// neither.
    std::string where;
    std::string label;
    std::vector<Override> overrides;
    Placeholders placeholders;
};

struct TableVariants {
    std::vector<Variant> rows;
    /// The keys that columns set.
    Words keys;
};

/// Reads a CSV file. `keys` are the scene's under their dotted names, and values are tried out on them.
/// `outputs` are the names in which columns may be placeholders, and `templates` the scene's [columns].
/// `scene` is the document whose values empty cells keep.
/// Throws one InputError with all that is wrong.
TableVariants read_table_variants(const Path& path, const std::string& encoding, const Keys& keys,
                                  const Words& outputs, Diagnostics& warnings,
                                  std::span<const Override> templates = {}, const Value& scene = {});

/// Combines each variant with each value of "KEY=a,b,c". Throws InputError.
std::vector<Variant> varied(const std::vector<Variant>& variants, std::string_view assignment);

} // namespace seedreel
