#pragma once

#include "core/base/text.hpp"
#include "run/batch/name_template.hpp"

#include <functional>
#include <string>
#include <vector>

namespace seedreel {

inline constexpr std::size_t max_table_bytes = std::size_t{16} << 20U;
inline constexpr std::size_t max_rows = 10'000;

/// A CSV file, with its cells trimmed and its empty rows left out.
struct Table {
    struct Row {
        /// The row's number as a spreadsheet shows it, counted from 1 at the top of the file.
        std::size_t number = 0;
        Words cells;
    };

    /// Parses the bytes of a CSV file. `encoding` is a name that iconv knows, or empty for UTF-8. `is_known`
    /// says whether the run uses a column, given its name in lower case. The known names decide which row is
    /// the header, and which character separates the cells. Throws an InputError that is located at `name`.
    static Table parse(std::string bytes, const std::string& name, const std::string& encoding,
                       const std::function<bool(const std::string&)>& is_known);

    /// Returns a row's location for error messages, such as "names.csv, row 3".
    [[nodiscard]] std::string place_of(std::size_t row_number) const;

    std::string name;
    char separator = ',';
    Row header;
    /// The data rows below the header. Each row has exactly one cell for each column.
    std::vector<Row> rows;
};

// A scene's [columns] section fills keys from a row's cells, with templates like "Welcome, {First name}!".

/// Returns the column names that a template has in braces, in lower case. Doubled braces are literal braces,
/// and {countdown} is not a column.
Words columns_in(std::string_view text);

/// Returns a template with each {column} replaced by that column's cell. Throws an InputError for a name that
/// no column has.
std::string filled_from(std::string_view text, const Placeholders& cells);

} // namespace seedreel
