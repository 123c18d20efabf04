#pragma once

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace seedreel::app {

/// Data, on standard output. Throws MachineError if it cannot be written.
void print(std::string_view data);
/// Lines for a person, on standard error. Control characters in them are escaped.
void print_message(std::string_view text);
/// The same, as it is.
void print_terminal_codes(std::string_view text);
/// `severity` is "error" or "warning".
void print_diagnostics(const Diagnostics& diagnostics, std::string_view severity);
/// Prints them and empties the list.
void flush_warnings(Diagnostics& warnings);

/// "740 kB", "1.2 GB".
std::string bytes_text(double bytes);

} // namespace seedreel::app
