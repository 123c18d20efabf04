#include "check/compare/case_results.hpp"

#include "core/base/text.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

/// Returns a sentence that outcomes with the same cause share. Where no recipe tells the cause, pictures that
/// differ in the same area are taken to have the same one.
std::string shared_cause(const Outcome& outcome) {
    if (!outcome.cause.empty()) {
        return outcome.cause;
    }
    if (!outcome.comparison) {
        return fmt::format("the picture is {}", outcome.status_name());
    }
    if (outcome.comparison->expected_size != outcome.comparison->actual_size) {
        return outcome.comparison->text();
    }
    constexpr int step = 32;
    const Rect exact = outcome.comparison->differing_area;
    const Rect area = Rect{exact.left / step * step, exact.top / step * step,
                           (exact.right + step - 1) / step * step, (exact.bottom + step - 1) / step * step}
                          .within(Rect::of(outcome.comparison->actual_size));
    return fmt::format("the pictures differ within the area {},{},{},{}", area.left, area.top, area.width(),
                       area.height());
}

/// Returns the mean difference of a failure in levels. A picture that cannot be compared is worse than any
/// other, and an update is no failure.
double severity_of(const Outcome& outcome) {
    if (!outcome.failed()) {
        return -1;
    }
    const std::int64_t compared = outcome.comparison ? outcome.comparison->measures.compared : 0;
    return compared > 0 ? outcome.comparison->summed_levels / static_cast<double>(compared) : HUGE_VAL;
}

} // namespace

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
    const auto updates = std::ranges::count_if(cases, [](const CaseResult& each) {
        return each.passed() &&
               std::ranges::count(each.outcomes, Outcome::Status::updated, &Outcome::status) > 0;
    });
    const auto left = std::ssize(cases) - passes - failures;
    Report report{title, fmt::format("{} passed, {} failed{}{}", passes - updates, failures,
                                     updates > 0 ? fmt::format(", {} updated", updates) : "",
                                     left > 0 ? fmt::format(", {} left", left) : "")};
    for (const CaseResult& result : cases) {
        TestResult& test = report.tests.emplace_back(TestResult{result.name});
        for (const Outcome& outcome : result.outcomes) {
            if (outcome.status != Outcome::Status::passed) {
                test.findings.push_back(
                    {std::string(outcome.status_name()), outcome.message, outcome.frame, outcome.golden,
                     outcome.command, outcome.pictures, outcome.failed(),
                     outcome.failed() ? shared_cause(outcome) : std::string(outcome.status_name()),
                     severity_of(outcome)});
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
