#include "golden/markup.hpp"
#include "golden/report.hpp"

namespace seedreel {
namespace {

std::string attribute_names(const pugi::xml_node& element) {
    std::string names = element.name();
    for (const pugi::xml_attribute& attribute : element.attributes()) {
        names.append(" ").append(attribute.name());
    }
    return names;
}

} // namespace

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
