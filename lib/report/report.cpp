#include "report/report.hpp"

#include <fmt/format.h>

namespace seedreel {

std::string TestResult::failures(std::size_t most) const {
    std::string text;
    std::size_t count = 0;
    for (const Finding& finding : findings) {
        if (finding.is_failure && count++ < most) {
            text += fmt::format("  {}{}\n", finding.file.empty() ? "" : printable(finding.file) + ": ",
                                finding.message);
            text += finding.command.empty() ? "" : fmt::format("  reproduce: {}\n", finding.command);
        }
    }
    return count > most ? fmt::format("{}  and {} more\n", text, count - most) : text;
}

} // namespace seedreel
