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
        /// As a spreadsheet numbers it, from 1 at the top of the file.
        std::size_t number = 0;
        Words cells;
    };

    /// `encoding` is iconv's name, or empty for UTF-8. `is_known` accepts the names of columns that the run
    /// has a use for, in lower case: they show which row is the header, and what separates the cells. Throws
    /// an InputError at `name`.
    static Table parse(std::string bytes, const std::string& name, const std::string& encoding,
                       const std::function<bool(const std::string&)>& is_known);

    /// For messages.
    [[nodiscard]] std::string place_of(std::size_t row_number) const;

    std::string name;
    char separator = ',';
    Row header;
    /// Each has a cell for each column.
    std::vector<Row> rows;
};

// The table [columns] fills keys from a row's cells: "Welcome, {First name}!".

/// The names in braces, in lower case. Doubled braces stand for single ones, and {countdown} stays as it is.
Words columns_in(std::string_view text);

/// The text with each of those replaced by its cell. Throws an InputError for a name that no column has.
std::string filled_from(std::string_view text, const Placeholders& cells);

} // namespace seedreel
