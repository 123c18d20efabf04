#include "console.hpp"

#include "base/math.hpp"
#include "base/text.hpp"
#include "system/file.hpp"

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

std::string seconds_text(double seconds) {
    const std::int64_t whole = floor_to_long(seconds + 0.5);
    if (whole < 60) {
        return fmt::format("{:.{}f} s", seconds, whole < 10 ? 1 : 0);
    }
    return whole < 3600 ? fmt::format("{} min {:02} s", whole / 60, whole % 60)
                        : fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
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
