#include "check/golden/check.hpp"
#include "check/golden/orphans.hpp"
#include "console.hpp"
#include "flags.hpp"
#include "kinds/registry.hpp"
#include "test_reports.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

namespace seedreel::app {
namespace {

void keep_matching(Suite& suite, const Words& globs) {
    const auto matches = [](const std::string& glob, const Case& each) {
        return glob == each.name || fnmatch(glob.c_str(), each.name.c_str(), 0) == 0;
    };
    std::erase_if(suite.cases, [&](const Case& each) {
        return std::ranges::none_of(globs, [&](const std::string& glob) { return matches(glob, each); });
    });
    if (suite.cases.empty()) {
        throw InputError("--only", fmt::format("no case matches {}", one_of(globs)));
    }
    for (const std::string& glob : globs) {
        if (std::ranges::none_of(suite.cases, [&](const Case& each) { return matches(glob, each); })) {
            print_diagnostics({{"--only", fmt::format("no case matches {}", in_quotes(glob))}}, "warning");
        }
    }
}

/// Leaves the cases that `--only` and `--shard` choose. The shards take cases in turn, so that each gets its
/// share of any slow scene.
void keep_chosen(Suite& suite, const Arguments& arguments) {
    if (arguments.has("--only")) {
        keep_matching(suite, arguments.all("--only"));
    }
    const Shard shard = shard_from(arguments).value_or(Shard());
    std::int64_t index = 0;
    std::erase_if(suite.cases, [&](const Case&) { return index++ % shard.count != shard.number - 1; });
}

Status list_cases(Suite suite, const Arguments& arguments) {
    for (const char* flag : {"--update", "--prune", "--report", "--junit"}) {
        if (arguments.has(flag)) {
            throw InputError("--list", fmt::format("this flag runs no case, so it cannot go with {}", flag));
        }
    }
    keep_chosen(suite, arguments);
    Words names;
    std::ranges::transform(suite.cases, std::back_inserter(names), &Case::name);
    print(arguments.has("--json") ? to_json(Value::Table{{"cases", list_of(names)}})
                                  : joined(names, "\n") + (names.empty() ? "" : "\n"));
    return done;
}

CaseResults run_cases(const Suite& suite, const Arguments& arguments) {
    // A shard has no cases if there are more shards than cases.
    if (suite.cases.empty()) {
        return {};
    }
    const CheckOptions options{arguments.has("--update"), pictures_from(arguments), all_kinds()};
    WorkerPool workers = workers_for(suite, resources_from(arguments));
    workers.require_mesa();
    return check_suite(suite, options, workers);
}

void prepare_outputs(const Suite& suite, const Arguments& arguments) {
    std::vector<Path> tested = suite.inputs;
    tested.push_back(suite.golden_folder());
    for (const Path& output : report_files(arguments)) {
        if (lies_in(output, suite.golden_folder())) {
            throw InputError(output.string(), "this is inside the golden folder; write reports elsewhere");
        }
    }
    prepare_reports(arguments, tested);
}

void check_other_suites(const Suite& suite, const OtherSuites& others, const Arguments& arguments) {
    if (arguments.has("--prune") && !others.errors().empty()) {
        const Diagnostic& first = others.errors().front();
        throw InputError(
            first.where,
            "cannot prune, since this file cannot be read and may be a suite with goldens here: " +
                first.message);
    }
    for (const Case& each : suite.cases) {
        if (arguments.has("--update") && others.have_case(each.name)) {
            print_diagnostics({{suite.path.string(),
                                fmt::format("another suite also has a case named {}, and shares its goldens",
                                            in_quotes(each.name))}},
                              "warning");
        }
    }
}

void print_remarks(const CaseResults& results, const std::vector<Orphan>& orphans,
                   const Arguments& arguments) {
    for (const CaseResult& result : results) {
        for (const Outcome& outcome : result.outcomes) {
            if (!outcome.warning.empty()) {
                print_diagnostics({{outcome.golden.string(), outcome.warning}}, "warning");
            }
            if (outcome.status == Outcome::Status::updated) {
                say(arguments, "updated " + outcome.golden.string());
            }
        }
    }
    for (const auto& [path, doubt] : orphans) {
        if (arguments.has("--prune")) {
            say(arguments, doubt.empty() ? "removed orphan " + path.string()
                                         : fmt::format("orphan {}, left because {}", path.string(), doubt));
        } else {
            say(arguments, fmt::format("orphan {}: no case uses it; {}", path.string(),
                                       doubt.empty() ? "remove it with --prune"
                                                     : "--prune would leave it, because " + doubt));
        }
    }
}

Status run_check(const Arguments& arguments) {
    for (const std::string flag : {"--only", "--shard"}) {
        if (arguments.has("--prune") && arguments.has(flag)) {
            throw InputError("--prune needs the whole suite; leave out " + flag);
        }
    }
    Diagnostics warnings;
    Suite suite = Suite::load(arguments.text("SUITE"), all_kinds(), warnings, assets_from(arguments));
    flush_warnings(warnings);
    if (arguments.has("--list")) {
        return list_cases(std::move(suite), arguments);
    }
    prepare_outputs(suite, arguments);
    OtherSuites others(suite);
    const std::vector<Orphan> orphans = find_orphans(suite, others);
    check_other_suites(suite, others, arguments);
    keep_chosen(suite, arguments);
    const CaseResults results = run_cases(suite, arguments);
    if (arguments.has("--prune")) {
        prune(orphans);
    }
    Report report = report_of(results, suite.path.filename());
    if (const auto shard = shard_from(arguments)) {
        report.summary = fmt::format("shard {}/{}: {}", shard->number, shard->count, report.summary);
    }
    Value json = json_report(results);
    report_orphans(orphans, arguments.has("--prune"), report, json);
    print_failures(report, SIZE_MAX);
    print_remarks(results, orphans, arguments);
    const Status status = conclude(report, arguments);
    if (arguments.has("--json")) {
        print(to_json(json));
    }
    return status;
}

} // namespace

Command check_command() {
    const Options check_options{
        {"SUITE", "SUITE", "A TOML file of [[case]] tables; its goldens are in golden/ beside it"},
        {"--update", "", "Writes the goldens that are missing or differ"},
        {"--prune", "", "Removes goldens that belong to no case"},
        {"--only", "GLOB", "Runs only the cases whose names match; may repeat", true},
        {"--shard", "K/N", "Splits the cases into N shards, and runs only shard K"},
        {"--list", "", "Prints the names of the cases, and draws nothing"}};
    return {"check",
            "Compares renders with golden images",
            check_options + assets_flag() + jobs_flag() + test_report_flags() + gl_flag(),
            {"seedreel check suite.toml --update",
             "seedreel check suite.toml --only 'pipes-*' --report report --junit results.xml"},
            run_check,
            withdraw_test_reports};
}

} // namespace seedreel::app
