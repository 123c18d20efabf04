#include "console.hpp"
#include "flags.hpp"
#include "golden/reports.hpp"
#include "kinds/registry.hpp"
#include "output/scratch.hpp"
#include "pipeline/plan.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

namespace seedreel::app {
namespace {

void keep_matching(Suite& suite, const Words& globs) {
    std::erase_if(suite.cases, [&](const Case& each) {
        return std::ranges::none_of(globs, [&](const std::string& glob) {
            return glob == each.name || fnmatch(glob.c_str(), each.name.c_str(), 0) == 0;
        });
    });
    if (suite.cases.empty()) {
        throw InputError("--only", fmt::format("no case matches {}", one_of(globs)));
    }
}

void check_outputs(const Suite& suite, const Path& report, const Path& junit) {
    const Path goldens = resolved(suite.golden_folder()) / "";
    for (const Path& output : {report.empty() ? report : report / "index.html", junit}) {
        if (output.empty()) {
            continue;
        }
        require_safe_output(output, suite.inputs);
        if (resolved(output).native().starts_with(goldens.native())) {
            throw InputError(output.string(), "this is inside the golden folder; write reports elsewhere");
        }
    }
}

void check_neighbours(const Suite& suite, const Suite::Neighbours& neighbours, const Arguments& arguments) {
    if (arguments.has("--prune") && !neighbours.errors.empty()) {
        const Diagnostic& first = neighbours.errors.front();
        throw InputError(
            first.where,
            "cannot prune while this file, which may be a suite with goldens here, cannot be read: " +
                first.message);
    }
    for (const Case& each : suite.cases) {
        if (arguments.has("--update") && neighbours.cases.contains(each.name)) {
            print_diagnostics(
                {{suite.path.string(),
                  fmt::format("another suite in this folder also has a case named {}, and shares its goldens",
                              in_quotes(each.name))}},
                "warning");
        }
    }
}

void prune(const Suite& suite, const std::vector<Path>& orphans) {
    for (const Path& orphan : orphans) {
        std::filesystem::remove(orphan);
        if (std::error_code not_empty; orphan.parent_path() != suite.golden_folder()) {
            std::filesystem::remove(orphan.parent_path(), not_empty);
        }
    }
}

void print_findings(const Findings& findings, const Arguments& arguments) {
    for (const CaseResult& result : findings.cases) {
        if (result.failed()) {
            print_message(fmt::format("FAIL {}\n{}", result.name, result.failures()));
        }
        for (const Outcome& outcome : result.outcomes) {
            if (outcome.status == Outcome::Status::updated) {
                say(arguments, "updated " + outcome.golden.string());
            }
        }
    }
    for (const Path& orphan : findings.orphans) {
        say(arguments, fmt::format("{} {}", findings.pruned ? "removed orphan" : "orphan", orphan.string()));
    }
    say(arguments, findings.summary());
}

Status run_check(const Arguments& arguments) {
    if (arguments.has("--prune") && arguments.has("--only")) {
        throw InputError("--prune needs the whole suite; leave out --only");
    }
    Diagnostics warnings;
    Suite suite = Suite::load(arguments.text("SUITE"), all_kinds(), warnings);
    flush_warnings(warnings);
    const Suite::Neighbours neighbours = suite.neighbours();
    check_neighbours(suite, neighbours, arguments);
    Findings findings{suite.path.filename(), {}, suite.orphans(neighbours), arguments.has("--prune")};
    if (arguments.has("--only")) {
        keep_matching(suite, arguments.all("--only"));
    }
    const CheckOptions options{arguments.has("--update"), arguments.text("--report"), jobs_from(arguments)};
    check_outputs(suite, options.report, arguments.text("--junit"));

    findings.cases = check_suite(suite, options, mesa_from(arguments));
    if (findings.pruned) {
        prune(suite, findings.orphans);
    }
    print_findings(findings, arguments);
    if (!options.report.empty()) {
        write_file(options.report / "index.html", html_report(findings));
    }
    if (arguments.has("--junit")) {
        write_file(arguments.text("--junit"), junit_report(findings));
    }
    if (arguments.has("--json")) {
        print(to_json(json_report(findings)));
    }
    return findings.failures() > 0 ? different : done;
}

} // namespace

Command check_command() {
    const Options own{
        {"SUITE", "SUITE", "A TOML file of [[case]] tables; its goldens are in golden/ beside it"},
        {"--update", "", "Writes the goldens that are missing or differ"},
        {"--prune", "", "Removes goldens that belong to no case"},
        {"--only", "GLOB", "Runs only the cases whose names match; may repeat", true},
        {"--report", "DIR", "Writes index.html and its pictures there"},
        {"--junit", "FILE", "Writes the results as JUnit XML"}};
    return {"check",
            "Compares renders with golden images",
            own + jobs_flag() + report_flags() + gl_flag(),
            {"seedreel check suite.toml --update",
             "seedreel check suite.toml --only 'pipes-*' --report report --junit results.xml"},
            run_check};
}

} // namespace seedreel::app
