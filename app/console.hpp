#pragma once

#include "command.hpp"

namespace seedreel::app {

/// Writes data to standard output. Throws a MachineError if it cannot be written.
void print(std::string_view data);
/// Writes a message for the user to standard error. Control characters other than newlines are escaped.
void print_message(std::string_view text);
/// Writes text to standard error without escaping it, so that terminal control codes take effect.
void print_terminal_codes(std::string_view text);
/// Prints each diagnostic to standard error as "where: severity: message". `severity` is "error" or
/// "warning".
void print_diagnostics(const Diagnostics& diagnostics, std::string_view severity);
/// Returns diagnostics as a JSON list. Each has `where` and `message`, and any of `file`, `line`, `column`,
/// `row` and `key` that are known.
Value diagnostics_value(const Diagnostics& diagnostics);
/// Prints why a command failed, and returns its exit status. With `as_json`, it also prints the errors as one
/// line of JSON on standard output.
Status report_failure(const std::exception& failure, bool as_json);
/// Prints the warnings to standard error, and empties the list.
void flush_warnings(Diagnostics& warnings);

/// Formats a number of bytes in decimal units, such as "740 kB" or "1.2 GB".
std::string bytes_text(double bytes);

} // namespace seedreel::app
