#include "check/compare/case_results.hpp"

#include "core/base/text.hpp"

#include <fmt/format.h>

namespace seedreel {

std::string_view Outcome::status_name() const {
    constexpr std::array names{"passed", "updated", "left", "different", "missing", "damaged", "unexpected"};
    return names[static_cast<std::size_t>(status)];
}

std::string linked_goldens_message(const Path& other) {
    return fmt::format("a link makes this golden the same file as {}, so updating one would spoil the other; "
                       "replace the link with a copy",
                       in_quotes(other.string()));
}

Report report_of(const CaseResults& cases, const std::string& title) {
    const auto failures = std::ranges::count_if(cases, &CaseResult::failed);
    const auto passes = std::ranges::count_if(cases, &CaseResult::passed);
    const auto left = std::ssize(cases) - passes - failures;
    Report report{title, fmt::format("{} passed, {} failed{}", passes, failures,
                                     left > 0 ? fmt::format(", {} left", left) : "")};
    for (const CaseResult& result : cases) {
        TestResult& test = report.tests.emplace_back(TestResult{result.name});
        for (const Outcome& outcome : result.outcomes) {
            if (outcome.status != Outcome::Status::passed) {
                test.findings.push_back({std::string(outcome.status_name()), outcome.message, outcome.frame,
                                         outcome.golden, outcome.command, outcome.pictures,
                                         outcome.failed()});
            }
        }
    }
    return report;
}

Value json_report(const CaseResults& results) {
    Value::List cases;
    for (const CaseResult& result : results) {
        Value::List frames;
        for (const Outcome& outcome : result.outcomes) {
            Value& frame = frames.emplace_back(Value::Table{{"frame", outcome.frame.value_or(0)},
                                                            {"golden", outcome.golden.string()},
                                                            {"status", outcome.status_name()}});
            if (outcome.comparison) {
                frame["comparison"] = outcome.comparison->value();
            }
            for (const auto& [key, text] : {std::pair{"changed", outcome.changed},
                                            {"message", outcome.message},
                                            {"command", outcome.command},
                                            {"warning", outcome.warning}}) {
                if (!text.empty()) {
                    frame[key] = text;
                }
            }
        }
        cases.emplace_back(
            Value::Table{{"name", result.name}, {"passed", result.passed()}, {"frames", frames}});
    }
    const auto failures = std::ranges::count_if(results, &CaseResult::failed);
    return Value::Table{{"passed", std::ranges::count_if(results, &CaseResult::passed)},
                        {"failed", failures},
                        {"cases", cases},
                        {"orphans", Value::List()},
                        {"orphans_in_doubt", Value::List()},
                        {"pruned", false}};
}

} // namespace seedreel
