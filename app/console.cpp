#include "console.hpp"

#include "core/base/math.hpp"
#include "core/base/text.hpp"
#include "core/system/file.hpp"
#include "core/system/machine.hpp"

#include <fmt/format.h>

#include <cstdio>

namespace seedreel::app {

namespace {

/// Whether the text on standard output stops in the middle of a line.
bool is_line_open = false;

/// Returns the JSON fields for the parts of a diagnostic's location. A flag has none. It parses
/// "FILE:LINE:COLUMN" and "FILE, row N", so it must change whenever those forms do.
Value::Table location_fields(const std::string& where) {
    static const Pattern in_text("(.+?):([0-9]{1,9})(:([0-9]{1,9}))?");
    static const Pattern in_table("(.+?), row ([0-9]{1,9})(,.*)?");
    if (where.empty() || where.starts_with('-')) {
        return {};
    }
    if (const Words parts = in_table.match(where); !parts.empty()) {
        return {{"file", parts[1]}, {"row", std::stoi(parts[2])}};
    }
    const Words parts = in_text.match(where);
    if (parts.empty()) {
        return {{"file", where}};
    }
    Value::Table fields{{"file", parts[1]}, {"line", std::stoi(parts[2])}};
    if (!parts[4].empty()) {
        fields.push_back({"column", std::stoi(parts[4])});
    }
    return fields;
}

} // namespace

void print(std::string_view data) {
    is_line_open = data.empty() ? is_line_open : !data.ends_with('\n');
    write_standard_output(data);
}

void print_message(std::string_view text) {
    Words lines;
    std::ranges::transform(split(text, '\n'), std::back_inserter(lines), printable);
    print_terminal_codes(joined(lines, "\n"));
}

void print_terminal_codes(std::string_view text) {
    static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

void print_diagnostics(const Diagnostics& diagnostics, std::string_view severity) {
    for (const auto& [where, message, key] : diagnostics) {
        print_message(
            fmt::format("{}: {}: {}\n", where.empty() ? "seedreel" : printable(where), severity, message));
    }
}

Value diagnostics_value(const Diagnostics& diagnostics) {
    Value::List items;
    for (const auto& [where, message, key] : diagnostics) {
        Value::Table fields{{"where", where}, {"message", message}};
        std::ranges::move(location_fields(where), std::back_inserter(fields));
        if (!key.empty()) {
            fields.push_back({"key", key});
        }
        items.emplace_back(std::move(fields));
    }
    return items;
}

Status report_failure(const std::exception& failure, bool as_json) {
    const auto* input_error = dynamic_cast<const InputError*>(&failure);
    const Diagnostics errors =
        input_error != nullptr ? input_error->diagnostics() : Diagnostics{{"", failure_text(failure)}};
    print_diagnostics(errors, "error");
    if (as_json) {
        // Standard output may itself be what failed, so a failure to write here is ignored.
        const std::string text =
            (is_line_open ? "\n" : "") + to_json(Value::Table{{"errors", diagnostics_value(errors)}});
        static_cast<void>(std::fwrite(text.data(), 1, text.size(), stdout));
        static_cast<void>(std::fflush(stdout));
    }
    return input_error != nullptr ? bad_input : machine_failed;
}

void flush_warnings(Diagnostics& warnings) {
    print_diagnostics(warnings, "warning");
    warnings.clear();
}

std::string bytes_text(double bytes) {
    for (const char* unit : {"kB", "MB", "GB"}) {
        bytes /= 1000;
        if (bytes < 1000) {
            return fmt::format("{:.{}f} {}", bytes, bytes < 10 ? 1 : 0, unit);
        }
    }
    return fmt::format("{:.1f} TB", bytes / 1000);
}

} // namespace seedreel::app
