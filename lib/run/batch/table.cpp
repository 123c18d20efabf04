#include "run/batch/table.hpp"

#include "core/base/error.hpp"
#include "core/params/decode_text.hpp"
#include "post/layers/layer.hpp"

#include <algorithm>
#include <csv.h>
#include <fmt/format.h>

namespace seedreel {
namespace {

constexpr std::string_view byte_order_mark = "\ufeff";

std::string table_text(std::string bytes, const std::string& encoding) {
    if (bytes.size() > max_table_bytes) {
        throw InputError(fmt::format("the table is past the limit of {} MiB", max_table_bytes >> 20U));
    }
    if (bytes.starts_with("PK\3\4") || bytes.starts_with("\xd0\xcf\x11\xe0")) {
        throw InputError("this is a spreadsheet's own file; save it as CSV UTF-8");
    }
    if (!encoding.empty() && !decode_text("", encoding)) {
        throw InputError("--encoding", fmt::format("no encoding is named {}; `iconv --list` shows them",
                                                   in_quotes(encoding)));
    }
    const auto text = decode_text(std::move(bytes), encoding.empty() ? "UTF-8" : encoding);
    if (!text || text->find('\0') != std::string::npos) {
        throw InputError(
            fmt::format("this table is not in {}; save it as CSV UTF-8, or name its encoding, as in "
                        "--encoding windows-1252 or --encoding utf-16",
                        encoding.empty() ? "UTF-8" : printable(encoding)));
    }
    // DOS tools end a file with Ctrl-Z.
    return replaced(replaced(replaced(replaced(*text, "\x1a", ""), byte_order_mark, ""), "\r\n", "\n"), "\r",
                    "\n");
}

/// Returns a cell's text without surrounding white space, including the no-break and zero-width spaces that
/// come with pasted text.
std::string trimmed_cell(std::string_view cell) {
    const std::u32string text = to_utf32(cell);
    constexpr std::u32string_view blanks = U" \t\n\u00a0\u202f\u200b\u3000";
    const std::size_t first = text.find_first_not_of(blanks);
    return first == std::u32string::npos
               ? ""
               : to_utf8(text.substr(first, text.find_last_not_of(blanks) + 1 - first));
}

/// `rest` begins with a cell's opening quote. Returns the offset just past the closing quote if the quotes
/// enclose the whole cell, and otherwise nothing.
std::optional<std::size_t> end_of_quoted_cell(std::string_view rest, char separator) {
    std::size_t end = rest.find('"', 1);
    while (end != std::string_view::npos && rest.substr(end).starts_with(R"("")")) {
        end = rest.find('"', end + 2);
    }
    if (end == std::string_view::npos) {
        return std::nullopt;
    }
    const std::size_t next = rest.find_first_not_of(' ', end + 1);
    return next == std::string_view::npos || rest[next] == separator || rest[next] == '\n'
               ? std::optional(end + 1)
               : std::nullopt;
}

/// Returns CSV text with quotes added around each cell that has a bare quote in it, as libcsv requires.
/// People, and programs that write tab-separated files, leave cells such as `12" pizza` or `"Weird" Al`
/// unquoted. A quote that opens a cell and is never closed is left alone, so that it is reported.
std::string with_cells_quoted(std::string_view text, char separator) {
    const std::array endings{separator, '\n'};
    std::string result;
    while (!text.empty()) {
        const std::size_t first = std::min(text.find_first_not_of(' '), text.size());
        const bool opens = text.substr(first).starts_with('"');
        const auto quoted = opens ? end_of_quoted_cell(text.substr(first), separator) : std::nullopt;
        const std::string_view cell =
            text.substr(0, text.find_first_of(endings.data(), first + quoted.value_or(0), 2));
        const auto quotes = std::ranges::count(cell, '"');
        if (opens && !quoted && quotes % 2 == 1) {
            break;
        }
        result += quoted || quotes == 0 ? std::string(cell) : '"' + replaced(cell, R"(")", R"("")") + '"';
        result += text.substr(cell.size(), 1);
        text.remove_prefix(std::min(cell.size() + 1, text.size()));
    }
    return result.append(text);
}

/// One attempt to parse a table: the rows that libcsv finds with one candidate separator.
struct Reading {
    Reading(std::string_view file, char candidate) : separator(candidate) {
        const std::string text = with_cells_quoted(file, separator);
        csv_parser parser{};
        csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
        csv_set_delim(&parser, static_cast<unsigned char>(separator));
        csv_set_space_func(&parser, [](unsigned char c) { return c == ' ' ? 1 : 0; });
        is_whole = csv_parse(&parser, text.data(), text.size(), end_cell, end_row, this) == text.size() &&
                   csv_fini(&parser, end_cell, end_row, this) == 0;
        csv_free(&parser);
    }

    static void end_cell(void* bytes, std::size_t size, void* self) {
        Words& cells = static_cast<Reading*>(self)->current.cells;
        // Empty cells are stored only when a later cell has text, since a row can end in thousands of them.
        const std::size_t column = static_cast<Reading*>(self)->column++;
        if (std::string cell = trimmed_cell({static_cast<const char*>(bytes), size}); !cell.empty()) {
            cells.resize(std::min(column, most_columns));
            cells.push_back(std::move(cell));
        }
    }

    static void end_row(int /*ending*/, void* self) {
        Reading& reading = *static_cast<Reading*>(self);
        if (!reading.current.cells.empty() && reading.rows.size() <= max_rows + most_title_rows) {
            reading.rows.push_back(reading.current);
        }
        reading.current = {reading.current.number + 1, {}};
        reading.column = 0;
    }

    /// Chooses the header: the row near the top that names the most known columns, or the first such row on a
    /// tie.
    void find_header(const std::function<bool(const std::string&)>& is_known) {
        for (std::size_t i = 0; i < std::min(rows.size(), most_title_rows); ++i) {
            const auto count = std::ranges::count_if(rows[i].cells, is_known, lowered);
            if (count > known_columns) {
                known_columns = count;
                header = i;
            }
        }
    }

    [[nodiscard]] bool overflows(const Table::Row& row) const {
        return row.cells.size() > rows[header].cells.size();
    }

    /// Returns a score that is greater the more likely this separator is the right one. For a table with one
    /// column, a separator that no cell contains scores best.
    [[nodiscard]] auto likelihood() const {
        const auto below = rows.empty() ? rows.end() : rows.begin() + static_cast<std::ptrdiff_t>(header);
        return std::tuple(
            known_columns, rows.empty() ? 0 : rows[header].cells.size(), is_whole,
            std::none_of(below, rows.end(), [this](const Table::Row& row) { return overflows(row); }));
    }

    static constexpr std::size_t most_title_rows = 50;
    static constexpr std::size_t most_columns = 256;

    char separator;
    std::vector<Table::Row> rows;
    Table::Row current{1, {}};
    std::size_t column = 0;
    /// Whether the whole file was parsed. If it was not, row `current` has a misplaced quote.
    bool is_whole = false;
    std::size_t header = 0;
    std::ptrdiff_t known_columns = 0;
};

} // namespace

std::string Table::place_of(std::size_t row_number) const {
    return fmt::format("{}, row {}", name, row_number);
}

Table Table::parse(std::string bytes, const std::string& name, const std::string& encoding,
                   const std::function<bool(const std::string&)>& is_known) {
    const std::string text = located(name, [&] { return table_text(std::move(bytes), encoding); });
    std::array readings{Reading(text, ','), Reading(text, ';'), Reading(text, '\t')};
    for (Reading& each : readings) {
        each.find_header(is_known);
    }
    const Reading& reading = *std::ranges::max_element(readings, {}, &Reading::likelihood);
    Table table{name, reading.separator, {}, {}};
    if (!reading.is_whole) {
        throw InputError(
            table.place_of(reading.current.number),
            R"(a quote that opens a cell is not closed at its end; put the whole cell in quotes, and write each quote in it as "")");
    }
    if (reading.rows.empty()) {
        throw InputError(name, "the table is empty");
    }
    table.header = reading.rows[reading.header];
    if (table.header.cells.size() > Reading::most_columns) {
        throw InputError(name,
                         fmt::format("the table is past the limit of {} columns", Reading::most_columns));
    }
    Diagnostics errors;
    for (Row row : std::span(reading.rows).subspan(reading.header + 1)) {
        if (reading.overflows(row) && reading.known_columns > 0 && errors.size() < Reading::most_title_rows) {
            errors.push_back(
                {table.place_of(row.number),
                 fmt::format("this row has {} cells, and the header names {}; put a cell that holds {} in "
                             "quotes, or name the column",
                             row.cells.size(), table.header.cells.size(), in_quotes({&table.separator, 1}))});
        }
        // Two kinds of row are skipped: the repeated header of concatenated tables, and the Markdown code
        // fence that may end a pasted table.
        if (row.cells != table.header.cells && row.cells != Words{"```"}) {
            row.cells.resize(table.header.cells.size());
            table.rows.push_back(std::move(row));
        }
    }
    throw_if_any(errors);
    if (table.rows.size() > max_rows) {
        throw InputError(name, fmt::format("the table is past the limit of {} rows", max_rows));
    }
    return table;
}

namespace {

std::string with_names_replaced(std::string_view text,
                                const std::function<std::string(const std::string&)>& cell_of) {
    std::string result;
    while (!text.empty()) {
        const std::size_t end = text.starts_with('{') ? text.find_first_of("{}", 1) : std::string_view::npos;
        if (text.starts_with("{{") || text.starts_with("}}")) {
            result += text.front();
            text.remove_prefix(2);
        } else if (end != std::string_view::npos && text[end] == '}' &&
                   !text.starts_with(countdown_placeholder)) {
            result += cell_of(lowered(trimmed(text.substr(1, end - 1))));
            text.remove_prefix(end + 1);
        } else {
            result += text.front();
            text.remove_prefix(1);
        }
    }
    return result;
}

} // namespace

Words columns_in(std::string_view text) {
    Words names;
    with_names_replaced(text, [&names](const std::string& name) { return names.emplace_back(name); });
    return names;
}

std::string filled_from(std::string_view text, const Placeholders& cells) {
    return with_names_replaced(text, [&cells](const std::string& name) {
        if (!cells.contains(name)) {
            Words known;
            std::ranges::transform(cells, std::back_inserter(known), &Placeholders::value_type::first);
            throw InputError(
                fmt::format("the table has no column {}{}", in_quotes(name), suggestion(name, known, "")));
        }
        return cells.at(name);
    });
}

} // namespace seedreel
