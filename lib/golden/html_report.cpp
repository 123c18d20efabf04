#include "base/embedded.hpp"
#include "golden/markup.hpp"
#include "golden/reports.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

std::string picture_name(const Outcome& outcome, const char* which) {
    return fmt::format("{}-{}.png", outcome.pictures, which);
}

void add_picture(pugi::xml_node parent, const Outcome& outcome, const char* which) {
    add_element(parent, "img", {{"src", picture_name(outcome, which)}, {"alt", which}});
}

void add_figure(pugi::xml_node figures, const Outcome& outcome, const char* which) {
    const pugi::xml_node figure = add_element(figures, "figure");
    add_picture(add_element(figure, "a", {{"href", picture_name(outcome, which)}}), outcome, which);
    add_element(figure, "figcaption", {}, which);
}

void add_slider(pugi::xml_node figures, const Outcome& outcome) {
    const pugi::xml_node slider = add_element(figures, "figure", {{"class", "slider"}});
    const pugi::xml_node stack = add_element(slider, "div");
    add_picture(stack, outcome, "actual");
    add_picture(stack, outcome, "expected");
    add_element(slider, "input",
                {{"type", "range"}, {"aria-label", "How much of the expected image to show"}});
    add_element(slider, "figcaption", {}, "expected | actual");
}

void add_outcome(pugi::xml_node body, const std::string& name, const Outcome& outcome) {
    const pugi::xml_node section = add_element(body, "section");
    const pugi::xml_node heading = add_element(section, "h2", {}, name);
    add_element(heading, "small", {}, fmt::format(" frame {} ", outcome.frame));
    add_element(heading, "span", {{"class", std::string(outcome.status_name())}}, outcome.status_name());
    add_element(section, "p", {}, outcome.message);
    add_element(section, "pre", {}, outcome.command);
    const pugi::xml_node figures = add_element(section, "div", {{"class", "figures"}});
    if (!outcome.comparison) {
        add_figure(figures, outcome, "actual");
        return;
    }
    for (const char* which : {"expected", "actual", "difference"}) {
        add_figure(figures, outcome, which);
    }
    add_slider(figures, outcome);
}

void add_list(pugi::xml_node body, const char* title, const Words& items) {
    if (items.empty()) {
        return;
    }
    const pugi::xml_node section = add_element(body, "section");
    add_element(section, "h2", {}, title);
    const pugi::xml_node list = add_element(section, "ul");
    for (const std::string& item : items) {
        add_element(list, "li", {}, item);
    }
}

} // namespace

std::string html_report(const SuiteResult& suite) {
    pugi::xml_document body;
    add_element(body, "h1", {}, suite.suite);
    add_element(body, "p", {{"class", "summary"}}, suite.summary());
    Words passed;
    for (const CaseResult& result : suite.cases) {
        for (const Outcome& outcome : result.outcomes) {
            if (!outcome.pictures.empty()) {
                add_outcome(body, result.name, outcome);
            }
        }
        if (!result.failed()) {
            passed.push_back(result.name);
        }
    }
    Words removed;
    Words left;
    for (const Orphan& orphan : suite.orphans) {
        (suite.pruned && orphan.doubt.empty() ? removed : left).push_back(orphan.path);
    }
    add_list(body, "Orphans, removed", removed);
    add_list(body, "Orphans", left);
    add_list(body, "Passed", passed);
    return replaced(embedded("lib/golden/report.html"), "<!-- results -->",
                    markup_text(body, pugi::format_raw | pugi::format_no_empty_element_tags));
}

void withdraw_html_report(const Path& folder) {
    constexpr std::size_t most_bytes = std::size_t{1} << 26U;
    const std::string page = start_of_file(folder / "index.html", most_bytes);
    if (page.substr(0, page.find("<style>")).find("<title>seedreel check</title>") == std::string::npos) {
        return;
    }
    remove_output(folder / "index.html");
    // Its pictures are the quoted names in it that `check` gives to pictures.
    for (const std::string_view name : split(page, '"')) {
        if (name.starts_with("case") && name.ends_with(".png") &&
            name.find_first_of("/<> ") == std::string_view::npos) {
            std::error_code error;
            std::filesystem::remove(folder / name, error);
        }
    }
}

} // namespace seedreel
