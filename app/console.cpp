#include "console.hpp"

#include "core/base/math.hpp"
#include "core/base/text.hpp"
#include "core/system/file.hpp"

#include <fmt/format.h>

#include <cstdio>

namespace seedreel::app {

void print(std::string_view data) { write_standard_output(data); }

void print_message(std::string_view text) {
    Words lines;
    std::ranges::transform(split(text, '\n'), std::back_inserter(lines), printable);
    print_terminal_codes(joined(lines, "\n"));
}

void print_terminal_codes(std::string_view text) {
    static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

void print_diagnostics(const Diagnostics& diagnostics, std::string_view severity) {
    for (const auto& [where, message] : diagnostics) {
        print_message(
            fmt::format("{}: {}: {}\n", where.empty() ? "seedreel" : printable(where), severity, message));
    }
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
