#include "golden/suite_result.hpp"

#include <fmt/format.h>

namespace seedreel {

std::string SuiteResult::summary() const {
    return fmt::format("{} passed, {} failed", std::ssize(cases) - failures(), failures());
}

Report report_of(const SuiteResult& suite) {
    Report report{suite.suite, suite.summary()};
    for (const CaseResult& result : suite.cases) {
        TestResult& test = report.tests.emplace_back(TestResult{result.name});
        for (const Outcome& outcome : result.outcomes) {
            if (outcome.status != Outcome::Status::passed) {
                test.findings.push_back({std::string(outcome.status_name()), outcome.message, outcome.frame,
                                         outcome.golden, outcome.command, outcome.pictures,
                                         outcome.comparison.has_value(), outcome.failed()});
            }
        }
    }
    report.lists = {{"Orphans, removed", {}}, {"Orphans", {}}};
    for (const Orphan& orphan : suite.orphans) {
        report.lists[suite.pruned && orphan.doubt.empty() ? 0 : 1].second.push_back(orphan.path);
    }
    return report;
}

Value json_report(const SuiteResult& suite) {
    Value::List cases;
    for (const CaseResult& result : suite.cases) {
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
            Value::Table{{"name", result.name}, {"passed", !result.failed()}, {"frames", frames}});
    }
    Words orphans;
    Words in_doubt;
    for (const Orphan& orphan : suite.orphans) {
        orphans.push_back(orphan.path);
        if (!orphan.doubt.empty()) {
            in_doubt.push_back(orphan.path);
        }
    }
    return Value::Table{{"passed", std::ssize(suite.cases) - suite.failures()},
                        {"failed", suite.failures()},
                        {"cases", cases},
                        {"orphans", list_of(orphans)},
                        {"orphans_in_doubt", list_of(in_doubt)},
                        {"pruned", suite.pruned}};
}

} // namespace seedreel
