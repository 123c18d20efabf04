#include "report/markup.hpp"
#include "report/report.hpp"

namespace seedreel {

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

} // namespace seedreel
