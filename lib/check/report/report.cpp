#include "check/report/report.hpp"

#include "core/base/embedded.hpp"
#include "core/base/text.hpp"
#include "io/markup.hpp"

#include <fmt/format.h>
#include <map>

namespace seedreel {
namespace {

std::string storable(std::string_view bytes) {
    constexpr std::string_view replacement = "\ufffd";
    std::string text;
    for (const char c : valid_utf8(bytes)) {
        const bool is_control = static_cast<unsigned char>(c) < 0x20 && c != '\n' && c != '\t';
        text += is_control ? replacement : std::string_view(&c, 1);
    }
    return replaced(replaced(text, "\xef\xbf\xbe", replacement), "\xef\xbf\xbf", replacement);
}

} // namespace

pugi::xml_node add_element(pugi::xml_node parent, const char* name, const Attributes& attributes,
                           std::string_view text) {
    pugi::xml_node element = parent.append_child(name);
    for (const auto& [key, value] : attributes) {
        element.append_attribute(key) = storable(value).c_str();
    }
    if (!text.empty()) {
        element.text() = storable(text).c_str();
    }
    return element;
}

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

namespace {

void add_picture(pugi::xml_node parent, const Finding& finding, const char* which) {
    add_element(parent, "img",
                {{"src", finding.pictures->file_name(which)}, {"alt", which}, {"loading", "lazy"}});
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

/// A finding, and the name of the test that it belongs to.
using NamedFinding = std::pair<const std::string*, const Finding*>;

/// Groups a report's findings by their causes. The worst finding comes first, both in a group and among the
/// groups.
std::vector<std::vector<NamedFinding>> grouped_findings(const Report& report) {
    std::vector<NamedFinding> all;
    for (const TestResult& test : report.tests) {
        for (const Finding& finding : test.findings) {
            all.emplace_back(&test.name, &finding);
        }
    }
    std::ranges::stable_sort(all, std::greater(),
                             [](const NamedFinding& each) { return each.second->severity; });
    std::vector<std::vector<NamedFinding>> groups;
    std::map<std::string, std::size_t> places;
    for (const NamedFinding& each : all) {
        const std::string& cause = each.second->cause;
        const std::size_t place =
            cause.empty() ? groups.size() : places.try_emplace(cause, groups.size()).first->second;
        groups.resize(std::max(groups.size(), place + 1));
        groups[place].push_back(each);
    }
    return groups;
}

/// Adds a group's first few findings, and folds the others away. A browser loads their pictures only once
/// they are unfolded.
void add_group(pugi::xml_node body, std::span<const NamedFinding> group) {
    constexpr std::size_t most_shown = 3;
    pugi::xml_node parent = body;
    if (const Finding& worst = *group.front().second; group.size() > 1) {
        parent = add_element(body, "article");
        add_element(parent, "h2", {},
                    fmt::format("{}: {}", counted(group.size(), worst.is_failure ? "failure" : "change"),
                                worst.cause));
    }
    for (std::size_t index = 0; index < group.size(); ++index) {
        if (index == most_shown) {
            parent = add_element(parent, "details");
            add_element(parent, "summary", {},
                        fmt::format("Show {} more with this cause", group.size() - most_shown));
        }
        add_finding(parent, *group[index].first, *group[index].second);
    }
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

void add_as_part(Report part, Report& whole) {
    for (TestResult& test : part.tests) {
        test.name = part.title + ": " + test.name;
        whole.tests.push_back(std::move(test));
    }
    for (Plot& plot : part.plots) {
        plot.name_file(part.title);
        whole.plots.push_back(std::move(plot));
    }
    whole.lists.resize(1, {"Files", {}});
    whole.lists.front().second.push_back(part.title + ": " + part.summary);
}

std::string html_report(const Report& report) {
    pugi::xml_document body;
    add_element(body, "h1", {}, report.title);
    add_element(body, "p", {{"class", "summary"}}, report.summary);
    for (const Plot& plot : report.plots) {
        plot.draw(body);
    }
    for (const std::vector<NamedFinding>& group : grouped_findings(report)) {
        add_group(body, group);
    }
    Words passed;
    Words skipped;
    for (const TestResult& test : report.tests) {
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
    return replaced(embedded("lib/check/report/report.html"), "<!-- results -->",
                    markup_text(body, pugi::format_raw | pugi::format_no_empty_element_tags));
}

std::string junit_report(const Report& report) {
    Attributes attributes{{"tests", std::to_string(report.tests.size())},
                          {"failures", std::to_string(report.failures())},
                          {"errors", "0"}};
    pugi::xml_document document;
    const pugi::xml_node all = add_element(document, "testsuites", attributes);
    attributes.insert(attributes.begin(), {"name", report.title});
    const pugi::xml_node cases = add_element(all, "testsuite", attributes);
    for (const TestResult& result : report.tests) {
        const pugi::xml_node test =
            add_element(cases, "testcase", {{"classname", report.title}, {"name", result.name}});
        if (const auto first = std::ranges::find_if(result.findings, &Finding::is_failure);
            first != result.findings.end()) {
            add_element(test, "failure", {{"type", first->kind}, {"message", first->message}},
                        result.failures());
        } else if (!result.skipped.empty()) {
            add_element(test, "skipped", {{"message", result.skipped}});
        }
    }
    return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n" + markup_text(document, pugi::format_indent);
}

// The rest of this file recognises the reports that any release wrote, in order to remove them.

namespace {

std::string attribute_names(const pugi::xml_node& element) {
    std::string names = element.name();
    for (const pugi::xml_attribute& attribute : element.attributes()) {
        names.append(" ").append(attribute.name());
    }
    return names;
}

} // namespace

void withdraw_html_report(const Path& folder, const Inputs& spared) {
    constexpr std::size_t most_bytes = std::size_t{1} << 26U;
    const std::string page = start_of_file(folder / "index.html", most_bytes);
    // Release 1 titled the page "seedreel check".
    const std::string head = page.substr(0, page.find("<style>"));
    if (head.find("<title>seedreel check</title>") == std::string::npos &&
        head.find("<title>seedreel report</title>") == std::string::npos) {
        return;
    }
    remove_output(folder / "index.html");
    // The report's pictures are the quoted strings in the page that have the form of our picture names.
    for (const std::string_view name : split(page, '"')) {
        if (name.starts_with("case") && ReportPictures::is_own_name(std::string(name)) &&
            !spared.holds(folder / name)) {
            std::error_code error;
            std::filesystem::remove(folder / name, error);
        }
    }
}

void withdraw_junit_report(const Path& file) {
    // Release 1 did not sign its reports, so ours are known by their exact outline.
    constexpr std::size_t outline_bytes = 4096;
    pugi::xml_document document;
    document.load_string(start_of_file(file, outline_bytes).c_str());
    const pugi::xml_node all = document.first_child();
    const pugi::xml_node cases = all.first_child();
    if (attribute_names(all) == "testsuites tests failures errors" &&
        attribute_names(cases) == "testsuite name tests failures errors" &&
        attribute_names(cases.first_child()) == "testcase classname name" &&
        std::string_view(cases.attribute("name").value()) ==
            cases.first_child().attribute("classname").value()) {
        remove_output(file);
    }
}

} // namespace seedreel
