#include "run/batch/variants.hpp"

#include "core/base/embedded.hpp"
#include "core/base/text.hpp"
#include "core/system/input_log.hpp"
#include "post/layers/layer.hpp"
#include "run/batch/table.hpp"

#include <cctype>
#include <fmt/format.h>

namespace seedreel {
namespace {

/// Decides from a table column's name whether the column sets a scene key or fills a placeholder.
class ColumnNames {
public:
    ColumnNames(const Keys& keys, const Words& outputs, std::span<const Override> templates)
        : keys_(keys), layer_keys_(layer_.keys()) {
        for (const Override& entry : templates) {
            std::ranges::copy(
                columns_in(located(entry.value.where(), [&] { return read_text(entry.value); })),
                std::back_inserter(in_templates_));
        }
        placeholders_ = in_templates_;
        for (const std::string& output : outputs) {
            std::ranges::copy(placeholders_in(output), std::back_inserter(placeholders_));
        }
    }

    [[nodiscard]] bool is_placeholder(const std::string& name) const {
        return std::ranges::count(placeholders_, lowered(name)) > 0;
    }

    /// Returns the scene key that a column of this name sets, or nothing if it sets none.
    [[nodiscard]] std::optional<Key> set_by(const std::string& name) const {
        return is_plain(name) ? std::nullopt : key_of(name);
    }

    /// Returns the scene key that `name` spells, ignoring case, or nothing if there is none. `kind` and
    /// `format` do not count. A name such as layers.NAME.text may also begin a new layer, unless NAME looks
    /// like a misspelling of an existing layer.
    [[nodiscard]] std::optional<Key> key_of(const std::string& name) const {
        const auto existing =
            std::ranges::find(keys_, lowered(name), [](const Key& key) { return lowered(key.name); });
        if (existing != keys_.end()) {
            return existing->name != "kind" && existing->name != "format" ? std::optional(*existing)
                                                                          : std::nullopt;
        }
        const std::string plain = lowered(name);
        const auto parts = split(plain, '.');
        const auto part = std::ranges::find(layer_keys_, parts.back(), &Key::name);
        if (parts.size() != 3 || parts[0] != "layers" || part == layer_keys_.end() ||
            nearest_word(parts[1], layer_names())) {
            return std::nullopt;
        }
        return Key{plain, part->field, ""};
    }

    /// Returns a warning if a column that sets no key seems meant to set one, and otherwise an empty string.
    [[nodiscard]] std::string doubt_about(const std::string& name, const Words& header) const {
        const std::string plain = lowered(name);
        if (plain == "repeat" && std::ranges::count(in_templates_, plain) == 0) {
            return fmt::format(
                R"(the column {} sets no key; to repeat each row's loop, add repeat = "{{repeat}}" )"
                "to the scene's [columns]",
                in_quotes(name));
        }
        if (is_plain(name)) {
            return {};
        }
        // Names of one or two letters get no suggestion, since they are one typo away from too many keys.
        auto meant = plain.size() > 2 ? nearest_word(plain, key_names(keys_)) : std::nullopt;
        const auto in_table = std::ranges::find_if(keys_, [&](const Key& key) {
            // A layer has only one of text, image and panel, so only the key that is set is suggested.
            const bool is_content =
                std::ranges::any_of(std::array{".text", ".image", ".panel"}, [&](const char* part) {
                    return key.name == "layers." + plain + part && key.field.write();
                });
            return key.name.ends_with('.' + plain) || is_content;
        });
        if (!meant && in_table != keys_.end() &&
            (!is_placeholder(name) || plain.find('.') != std::string::npos)) {
            meant = in_table->name;
        }
        if (meant && meant != plain && std::ranges::count(header, *meant, lowered) == 0) {
            return fmt::format("the column {} sets no key; did you mean {}?", in_quotes(name),
                               in_quotes(*meant));
        }
        return plain.find('.') != std::string::npos && !is_placeholder(name)
                   ? fmt::format("the column {} sets no key of this scene", in_quotes(name))
                   : "";
    }

private:
    /// Returns whether a column never sets the key of the same name. That holds for a column that a [columns]
    /// template uses. It also holds for keys that were added after tables were released, because columns with
    /// those names were plain data in existing tables.
    [[nodiscard]] bool is_plain(const std::string& name) const {
        const Words newer_keys{"repeat", "shots", "columns", "sound", "video"};
        return std::ranges::count(in_templates_, lowered(name)) +
                   std::ranges::count(newer_keys, lowered(name)) >
               0;
    }

    [[nodiscard]] Words layer_names() const {
        Words names;
        for (const Key& key : keys_) {
            if (key.name.starts_with("layers.")) {
                names.emplace_back(split(key.name, '.')[1]);
            }
        }
        return names;
    }

    const Keys& keys_;
    Layer layer_;
    Keys layer_keys_;
    Words in_templates_;
    Words placeholders_;
};

bool holds_a_number(const Field& field) {
    return field.type == ValueType::integer || field.type == ValueType::number;
}

/// Rewrites a number from any locale's spreadsheet with a decimal point and no thousands separators. Throws
/// an InputError if the cell is ambiguous, or is an integer that the spreadsheet has rounded.
std::string plain_number(const std::string& cell, const Field& field, char separator) {
    static const Pattern decimal_comma(R"([-+]?\d+,\d+ ?[a-zA-Z]*)");
    static const Pattern grouped(R"([-+]?[1-9]\d{0,2}([,.])\d{3}(\1\d{3})*)");
    static const Pattern rounded(R"(\d([,.]\d+)?[eE]\+\d+)");
    if (constexpr std::size_t longest = 64; cell.size() > longest) {
        return cell;
    }
    if (field.type == ValueType::integer && rounded.matches(cell)) {
        throw InputError(fmt::format(
            "a spreadsheet has rounded {}; format the column as text, and enter it again", in_quotes(cell)));
    }
    std::string decimal = decimal_comma.matches(cell) ? replaced(cell, ",", ".") : cell;
    const Words match = grouped.match(cell);
    // A single point can be a thousands separator only in a table whose cells are separated by semicolons.
    if (match.empty() || (match[1] == "." && separator != ';' && match[2].empty())) {
        return decimal;
    }
    const std::string whole = replaced(cell, match[1], "");
    const auto is_valid = [&field](const std::string& text) {
        Diagnostics ignored;
        return attempt(ignored, {}, [&] { field.read(text); });
    };
    if (is_valid(whole) && is_valid(decimal)) {
        throw InputError(fmt::format("{} could mean {} or {}; write it with no thousands separator, or with "
                                     "another number of decimals",
                                     in_quotes(cell), whole, decimal));
    }
    return is_valid(whole) ? whole : decimal;
}

Override override_for(const Key& key, const std::string& cell, const Table& table, const std::string& where) {
    if (holds_a_number(key.field)) {
        return make_override(key.name, plain_number(cell, key.field, table.separator), where);
    }
    // A path such as "[live] song.mp3" stays a path, but ["a.wav", "b.wav"] is a list where the key takes
    // one.
    const bool is_list = key.field.schema.find("items") != nullptr && cell.starts_with('[') &&
                         cell.ends_with(']') && trimmed(cell.substr(1)).find_first_of("\"'") == 0;
    return key.field.type == ValueType::literal && !is_list ? make_override(key.name, cell, where)
                                                            : parse_override(key.name + '=' + cell, where);
}

/// Returns the scene key that each column sets, if any, and warns of columns that seem misspelt. Throws an
/// InputError if the run uses no column, or if a used name appears twice.
std::vector<std::optional<Key>> read_header(const Table& table, const ColumnNames& names,
                                            Diagnostics& warnings) {
    const std::string where = table.place_of(table.header.number);
    std::vector<std::optional<Key>> columns;
    Words used;
    Diagnostics doubts;
    for (const std::string& name : table.header.cells) {
        const bool sets_key = columns.emplace_back(names.set_by(name)).has_value();
        if (const std::string doubt = sets_key ? "" : names.doubt_about(name, table.header.cells);
            !doubt.empty()) {
            doubts.push_back({where, doubt});
        }
        if (std::ranges::count(used, lowered(name)) > 0) {
            throw InputError(where, fmt::format("two columns are named {}", in_quotes(name)));
        }
        if (sets_key || names.is_placeholder(name)) {
            used.push_back(lowered(name));
        }
    }
    if (used.empty()) {
        doubts.push_back(
            {table.name,
             fmt::format(
                 "no column is named as a key, such as seed, or as a placeholder of an output, such as "
                 "{{name}}; the "
                 "table needs a header, and commas, semicolons or tabs between its cells. It begins with {}",
                 in_quotes(joined(table.header.cells, {&table.separator, 1})))});
        throw InputError(doubts);
    }
    warnings.insert(warnings.end(), doubts.begin(), doubts.end());
    return columns;
}

/// Lists the numbers of some rows, as in "row 2" or "rows 2, 5 and 9".
std::string rows_text(const std::vector<std::size_t>& numbers) {
    constexpr std::size_t most_listed = 20;
    Words parts;
    for (const std::size_t number : std::span(numbers).first(std::min(numbers.size(), most_listed))) {
        parts.push_back(std::to_string(number));
    }
    if (numbers.size() > most_listed) {
        parts.push_back(fmt::format("{} more", numbers.size() - most_listed));
    }
    const std::string last = parts.back();
    parts.pop_back();
    return parts.empty() ? "row " + last : fmt::format("rows {} and {}", joined(parts, ", "), last);
}

/// Warns where an empty cell leaves the sample text of a built-in scene, such as "Your name", in the video.
void warn_of_sample_text(const Table& table, std::size_t column, const std::string& key, const Value& scene,
                         Diagnostics& warnings) {
    const Value* text = key.ends_with(".text") ? find_dotted(scene, key) : nullptr;
    std::vector<std::size_t> empty_rows;
    for (const Table::Row& row : table.rows) {
        if (row.cells[column].empty()) {
            empty_rows.push_back(row.number);
        }
    }
    if (text != nullptr && text->origin().is_built_in && !empty_rows.empty()) {
        warnings.push_back(
            {table.place_of(empty_rows.front()),
             fmt::format("the cell {} is empty in {}, so the built-in scene's text {} will show "
                         "there; to leave it blank, add --set {}=",
                         in_quotes(table.header.cells[column]), rows_text(empty_rows), to_toml(*text), key)});
    }
}

/// Applies one [columns] template: adds an override with the filled-in text to each row, and returns the name
/// of the key that it sets. In a row where all the template's cells are empty, a text key becomes blank and
/// any other key keeps the scene's value. Both cases get a warning.
std::string fill_from_template(const Override& entry, const ColumnNames& names, const Table& table,
                               const Path& folder, std::vector<Variant>& rows, Diagnostics& warnings) {
    const auto key = names.key_of(entry.key);
    if (!key) {
        throw InputError(entry.value.where(),
                         fmt::format("{} is no key of this scene", in_quotes(entry.key)));
    }
    const std::string text = read_text(entry.value);
    const Words used = columns_in(text);
    std::vector<std::size_t> empty_rows;
    for (std::size_t number = 0; Variant & row : rows) {
        row.placeholders.try_emplace("row", std::to_string(++number));
        std::string filled =
            located(entry.value.where(), [&] { return filled_from(text, row.placeholders); });
        if (!used.empty() && std::ranges::all_of(used, [&row](const std::string& name) {
                return row.placeholders[name].empty();
            })) {
            empty_rows.push_back(table.rows[number - 1].number);
            if (!key->name.ends_with(".text")) {
                continue;
            }
            filled.clear();
        }
        attempt(row.errors, row.where, [&] {
            row.overrides.emplace_back(override_for(*key, filled, table, row.where))
                .value.set_origin({folder});
        });
    }
    if (!empty_rows.empty()) {
        warnings.push_back(
            {table.place_of(empty_rows.front()),
             fmt::format("the cell {} is empty in {}, so {} {}", in_quotes(used.front()),
                         rows_text(empty_rows), key->name,
                         key->name.ends_with(".text") ? "is blank" : "keeps the scene's own value")});
    }
    return key->name;
}

/// Reads a table's file. The name "awkward" gives the built-in table, unless a file has that name.
std::string table_bytes(const Path& path) {
    note_input(path);
    if (std::error_code error; path == "awkward" && !std::filesystem::is_regular_file(path, error)) {
        return std::string(embedded("scenes/awkward.csv"));
    }
    return InputFile(path).read(max_table_bytes + 1);
}

bool is_word_for_total(const std::string& cell) {
    static const Pattern words("(grand |sub)?totals?:?|sum|summe|gesamt");
    return cell.size() < 16 && words.matches(lowered(cell));
}

} // namespace

TableVariants read_table_variants(const Path& path, const std::string& encoding, const Keys& keys,
                                  const Words& outputs, Diagnostics& warnings,
                                  std::span<const Override> templates, const Value& scene) {
    const ColumnNames names(keys, outputs, templates);
    const Table table = Table::parse(
        table_bytes(path), path == "-" ? "<stdin>" : path.string(), encoding,
        [&](const std::string& name) { return names.is_placeholder(name) || names.set_by(name); });
    const auto columns = read_header(table, names, warnings);
    if (table.rows.empty()) {
        throw InputError(table.name, "the table has a header but no rows");
    }
    if (const Table::Row& last = table.rows.back(); std::ranges::any_of(last.cells, is_word_for_total)) {
        warnings.push_back(
            {table.place_of(last.number),
             "this row looks like a total, yet makes a job like any other; remove it if it is one"});
    }
    TableVariants result;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (columns[i]) {
            result.keys.push_back(columns[i]->name);
            warn_of_sample_text(table, i, columns[i]->name, scene, warnings);
        }
        // A scene with [columns] expects headers in plain words, so one such as "Duration" may match a key by
        // accident.
        if (const std::string& name = table.header.cells[i];
            columns[i] && !templates.empty() && name != columns[i]->name) {
            warnings.push_back({table.place_of(table.header.number),
                                fmt::format("the column {} sets the key {}; if it is not meant to, rename it",
                                            in_quotes(name), columns[i]->name)});
        }
    }
    for (const Table::Row& row : table.rows) {
        const auto first = std::ranges::find_if_not(row.cells, &std::string::empty);
        Variant& variant = result.rows.emplace_back(Variant{table.place_of(row.number), *first, {}, {}});
        for (std::size_t i = 0; i < columns.size(); ++i) {
            const std::string& cell = row.cells[i];
            std::string& shown = variant.placeholders[lowered(table.header.cells[i])] = cell;
            if (const auto& key = columns[i]; key && !cell.empty()) {
                attempt(variant.errors, variant.where, [&] {
                    Override& cell_override =
                        variant.overrides.emplace_back(override_for(*key, cell, table, variant.where));
                    cell_override.value.set_origin({path.parent_path()});
                    shown = holds_a_number(key->field) ? *cell_override.value.as<std::string>() : shown;
                });
            }
        }
    }
    for (const Override& entry : templates) {
        result.keys.push_back(
            fill_from_template(entry, names, table, path.parent_path(), result.rows, warnings));
    }
    return result;
}

namespace {

/// Returns the index of the quote that closes the one at `start`. Returns `start` itself if the quote is
/// never closed, or if the next quote is an apostrophe inside a word.
std::size_t closing_quote(std::string_view list, std::size_t start) {
    const char opener = list[start];
    std::size_t end = start + 1;
    for (; end < list.size() && list[end] != opener; ++end) {
        end += opener == '"' && list[end] == '\\' ? 1U : 0U;
    }
    const bool begins_word =
        end + 1 < list.size() && std::isalnum(static_cast<unsigned char>(list[end + 1])) != 0;
    return end < list.size() && !begins_word ? end : start;
}

/// Returns the index at which the quote or bracket at `start` is closed. One that is never closed, as in
/// "'80s" or ":-[", is plain text, and the result is then `start`.
std::size_t closing_of(std::string_view list, std::size_t start) {
    const char opener = list[start];
    if (opener == '"' || opener == '\'') {
        return closing_quote(list, start);
    }
    int depth = 0;
    for (std::size_t at = start; at < list.size() && (opener == '[' || opener == '{'); ++at) {
        const char c = list[at];
        depth += (c == '[' || c == '{' ? 1 : 0) - (c == ']' || c == '}' ? 1 : 0);
        if (depth == 0) {
            return c == (opener == '[' ? ']' : '}') ? at : start;
        }
        at = c == '"' || c == '\'' ? closing_of(list, at) : at;
    }
    return start;
}

/// Splits the list of a `--vary` at its commas. A comma inside brackets, or inside quotes that begin a value,
/// is part of that value.
Words split_values(std::string_view list) {
    Words values(1);
    for (std::size_t at = 0; at < list.size(); ++at) {
        if (list[at] == ',') {
            values.emplace_back();
            continue;
        }
        const bool may_group = list[at] == '[' || list[at] == '{' || trimmed(values.back()).empty();
        const std::size_t end = may_group ? closing_of(list, at) : at;
        values.back() += list.substr(at, end + 1 - at);
        at = end;
    }
    return values;
}

} // namespace

std::vector<Variant> varied(const std::vector<Variant>& variants, std::string_view assignment) {
    const std::size_t equals = assignment.find('=');
    const std::string key(trimmed(assignment.substr(0, equals)));
    if (equals == std::string_view::npos) {
        throw InputError(fmt::format("expected KEY=A,B,C, such as pipes.radius=0.1,0.2,0.3, not {}",
                                     in_quotes(assignment)));
    }
    const Words values = split_values(assignment.substr(equals + 1));
    if (variants.size() * values.size() > max_rows) {
        throw InputError(fmt::format("the combinations are past the limit of {}", max_rows));
    }
    std::vector<Variant> result;
    for (const Variant& variant : variants) {
        if (variant.placeholders.contains(lowered(key))) {
            throw InputError(
                fmt::format("{} is varied twice, or is also a column of the table", printable(key)));
        }
        for (const std::string& value : values) {
            Variant& each = result.emplace_back(variant);
            const std::string setting = fmt::format("{}={}", key, trimmed(value));
            each.where += (each.where.empty() ? "--vary " : ", ") + setting;
            const Value& read = each.overrides.emplace_back(parse_override(setting, each.where)).value;
            const std::string shown =
                read.as<std::string>() != nullptr ? *read.as<std::string>() : to_toml(read);
            each.label +=
                fmt::format("{}{} = {}", each.label.empty() ? "" : ",  ", split(key, '.').back(), shown);
            each.placeholders[lowered(key)] = shown;
        }
    }
    return result;
}

} // namespace seedreel
