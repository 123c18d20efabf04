#include "golden/reports.hpp"

#include "core/embedded.hpp"
#include "params/encoding.hpp"

#include <fmt/core.h>

namespace seedreel {
namespace {

std::string figure(const Outcome& outcome, const char* which) {
    return fmt::format(
        R"(<figure><a href="{0}-{1}.png"><img src="{0}-{1}.png" alt="{1}"></a><figcaption>{1}</figcaption></figure>)",
        outcome.pictures, which);
}

std::string outcome_html(const std::string& name, const Outcome& outcome) {
    std::string figures = figure(outcome, "actual");
    if (outcome.comparison) {
        figures =
            figure(outcome, "expected") + figures + figure(outcome, "difference") +
            fmt::format(
                R"(<figure class="slider"><div><img src="{0}-actual.png" alt="actual"><img src="{0}-expected.png" alt="expected"></div>)"
                R"(<input type="range" aria-label="How much of the expected image to show"><figcaption>expected | actual</figcaption></figure>)",
                outcome.pictures);
    }
    return fmt::format("<section>\n<h2>{0} <small>frame {1}</small> <span "
                       "class=\"{2}\">{2}</span></h2>\n<p>{3}</p>\n<pre>{4}</pre>\n<div "
                       "class=\"figures\">{5}</div>\n</section>\n",
                       markup_text(name), outcome.frame, outcome.status_name(), markup_text(outcome.message),
                       markup_text(outcome.command), figures);
}

std::string list_html(const char* title, const Words& items) {
    std::string html;
    for (const std::string& item : items) {
        html += fmt::format("<li>{}</li>\n", markup_text(item));
    }
    return items.empty() ? ""
                         : fmt::format("<section>\n<h2>{}</h2>\n<ul>\n{}</ul>\n</section>\n", title, html);
}

} // namespace

std::string markup_text(std::string_view text) {
    std::string escaped;
    while (!text.empty()) {
        const std::string_view character = text.substr(0, character_length(text));
        const char c = text.front();
        const bool is_control = static_cast<unsigned char>(c) < 0x20 && c != '\n' && c != '\t';
        if (character.empty() || is_control || character == "\xef\xbf\xbe" || character == "\xef\xbf\xbf") {
            escaped += "\ufffd";
        } else if (std::string_view("<>&\"'").find(c) != std::string_view::npos) {
            escaped += fmt::format("&#{};", static_cast<int>(c));
        } else {
            escaped += character;
        }
        text.remove_prefix(std::max<std::size_t>(character.size(), 1));
    }
    return escaped;
}

std::string Findings::summary() const {
    return fmt::format("{} passed, {} failed", std::ssize(cases) - failures(), failures());
}

std::string html_report(const Findings& findings) {
    std::string body = fmt::format("<h1>{}</h1>\n<p class=\"summary\">{}</p>\n", markup_text(findings.suite),
                                   findings.summary());
    Words passed;
    for (const CaseResult& result : findings.cases) {
        for (const Outcome& outcome : result.outcomes) {
            body += outcome.pictures.empty() ? "" : outcome_html(result.name, outcome);
        }
        if (!result.failed()) {
            passed.push_back(result.name);
        }
    }
    body += list_html(findings.pruned ? "Orphans, removed" : "Orphans",
                      {findings.orphans.begin(), findings.orphans.end()});
    body += list_html("Passed", passed);
    return replaced(embedded("lib/golden/report.html"), "<!-- results -->\n", body);
}

std::string junit_report(const Findings& findings) {
    const std::string suite = markup_text(findings.suite);
    const std::string counts =
        fmt::format(R"(tests="{}" failures="{}" errors="0")", findings.cases.size(), findings.failures());
    std::string xml = fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite name=\"{1}\" {0}>\n",
        counts, suite);
    for (const CaseResult& result : findings.cases) {
        xml += fmt::format(R"(    <testcase classname="{}" name="{}">)", suite, markup_text(result.name));
        if (const auto first = std::ranges::find_if(result.outcomes, &Outcome::failed);
            first != result.outcomes.end()) {
            xml += fmt::format(R"(<failure type="{}" message="{}">{}</failure>)", first->status_name(),
                               markup_text(first->message), markup_text(result.failures()));
        }
        xml += "</testcase>\n";
    }
    return xml + "  </testsuite>\n</testsuites>\n";
}

Value json_report(const Findings& findings) {
    Value::List cases;
    for (const CaseResult& result : findings.cases) {
        Value::List frames;
        for (const Outcome& outcome : result.outcomes) {
            Value& frame = frames.emplace_back(Value::Table{{"frame", outcome.frame},
                                                            {"golden", outcome.golden.string()},
                                                            {"status", outcome.status_name()}});
            if (outcome.comparison) {
                frame["comparison"] = outcome.comparison->value();
            }
            for (const auto& [key, text] : {std::pair{"changed", outcome.changed},
                                            {"message", outcome.message},
                                            {"command", outcome.command}}) {
                if (!text.empty()) {
                    frame[key] = text;
                }
            }
        }
        cases.emplace_back(
            Value::Table{{"name", result.name}, {"passed", !result.failed()}, {"frames", frames}});
    }
    return Value::Table{{"passed", std::ssize(findings.cases) - findings.failures()},
                        {"failed", findings.failures()},
                        {"cases", cases},
                        {"orphans", list_of(Words(findings.orphans.begin(), findings.orphans.end()))},
                        {"pruned", findings.pruned}};
}

} // namespace seedreel
