#include "base/embedded.hpp"
#include "report/markup.hpp"
#include "report/report.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

void add_picture(pugi::xml_node parent, const Finding& finding, const char* which) {
    add_element(parent, "img", {{"src", finding.pictures->file_name(which)}, {"alt", which}});
}

void add_figure(pugi::xml_node figures, const Finding& finding, const char* which) {
    const pugi::xml_node figure = add_element(figures, "figure");
    add_picture(add_element(figure, "a", {{"href", finding.pictures->file_name(which)}}), finding, which);
    add_element(figure, "figcaption", {}, which);
}

void add_slider(pugi::xml_node figures, const Finding& finding) {
    const pugi::xml_node slider = add_element(figures, "figure", {{"class", "slider"}});
    const pugi::xml_node stack = add_element(slider, "div");
    add_picture(stack, finding, "actual");
    add_picture(stack, finding, "expected");
    add_element(slider, "input",
                {{"type", "range"}, {"aria-label", "How much of the expected image to show"}});
    add_element(slider, "figcaption", {}, "expected | actual");
}

void add_finding(pugi::xml_node body, const std::string& name, const Finding& finding) {
    const pugi::xml_node section = add_element(body, "section");
    const pugi::xml_node heading = add_element(section, "h2", {}, name);
    add_element(heading, "small", {}, finding.frame ? fmt::format(" frame {} ", *finding.frame) : " ");
    add_element(heading, "span", {{"class", finding.is_failure ? "failed" : "updated"}}, finding.kind);
    add_element(section, "p", {}, finding.message);
    if (!finding.command.empty()) {
        add_element(section, "pre", {}, finding.command);
    }
    if (!finding.pictures) {
        return;
    }
    const pugi::xml_node figures = add_element(section, "div", {{"class", "figures"}});
    if (!finding.pictures->has_expected) {
        add_figure(figures, finding, "actual");
        return;
    }
    for (const char* which : {"expected", "actual", "difference"}) {
        add_figure(figures, finding, which);
    }
    add_slider(figures, finding);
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

std::string html_report(const Report& report) {
    pugi::xml_document body;
    add_element(body, "h1", {}, report.title);
    add_element(body, "p", {{"class", "summary"}}, report.summary);
    if (report.plot) {
        report.plot->draw(body);
    }
    Words passed;
    Words skipped;
    for (const TestResult& test : report.tests) {
        for (const Finding& finding : test.findings) {
            add_finding(body, test.name, finding);
        }
        if (!test.failed()) {
            test.skipped.empty() ? passed.push_back(test.name)
                                 : skipped.push_back(test.name + ": " + test.skipped);
        }
    }
    for (const auto& [heading, items] : report.lists) {
        add_list(body, heading.c_str(), items);
    }
    add_list(body, "Not tested", skipped);
    add_list(body, "Passed", passed);
    return replaced(embedded("lib/report/report.html"), "<!-- results -->",
                    markup_text(body, pugi::format_raw | pugi::format_no_empty_element_tags));
}

} // namespace seedreel
