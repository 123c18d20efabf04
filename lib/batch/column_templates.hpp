#pragma once

// The table [columns] fills keys from a row's cells: "Welcome, {First name}!".

#include "batch/name_template.hpp"

namespace seedreel {

/// The names in braces, in lower case. Doubled braces stand for single ones, and {countdown} stays as it is.
Words columns_in(std::string_view text);

/// The text with each of those replaced by its cell. Throws an InputError for a name that no column has.
std::string filled_from(std::string_view text, const Placeholders& cells);

} // namespace seedreel
