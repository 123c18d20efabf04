#pragma once

#include "core/params/document.hpp"
#include "core/params/keys.hpp"
#include "run/batch/name_template.hpp"
#include "run/batch/table.hpp"

namespace seedreel {

/// A variant is one row of `--table` or one combination of `--vary` values. It changes the scene, and makes
/// one job for each seed. A run with neither flag has a single, empty variant.
struct Variant {
    /// The variant's location for messages, such as a table's row. It is empty without `--table` or `--vary`.
    std::string where;
    /// The variant's label on a contact sheet.
    std::string label;
    std::vector<Override> overrides;
    Placeholders placeholders;
    /// The errors in the row's cells. `Batch` reports them.
    Diagnostics errors = {}; // NOLINT(readability-redundant-member-init): may be left out of literals
};

struct TableVariants {
    std::vector<Variant> rows;
    /// The names of the scene keys that the table's columns set.
    Words keys;
};

/// Reads a CSV file, and returns a variant for each row. `keys` are the scene's keys under their dotted
/// names; cell values are test-parsed into them. `outputs` are the output names, in which columns may be
/// placeholders. `templates` is the scene's [columns] section. `scene` is the scene's document, whose values
/// apply where a cell is empty. Throws an InputError if the table as a whole is wrong.
TableVariants read_table_variants(const Path& path, const std::string& encoding, const Keys& keys,
                                  const Words& outputs, Diagnostics& warnings,
                                  std::span<const Override> templates = {}, const Value& scene = {});

/// Returns every combination of one of `variants` with one value of a `--vary` assignment, "KEY=a,b,c".
/// Throws an InputError if the assignment is wrong.
std::vector<Variant> varied(const std::vector<Variant>& variants, std::string_view assignment);

} // namespace seedreel
