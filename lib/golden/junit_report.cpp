#include "golden/markup.hpp"
#include "golden/reports.hpp"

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

std::string junit_report(const SuiteResult& suite) {
    Attributes attributes{{"tests", std::to_string(suite.cases.size())},
                          {"failures", std::to_string(suite.failures())},
                          {"errors", "0"}};
    pugi::xml_document document;
    const pugi::xml_node all = add_element(document, "testsuites", attributes);
    attributes.insert(attributes.begin(), {"name", suite.suite});
    const pugi::xml_node cases = add_element(all, "testsuite", attributes);
    for (const CaseResult& result : suite.cases) {
        const pugi::xml_node test =
            add_element(cases, "testcase", {{"classname", suite.suite}, {"name", result.name}});
        if (const auto first = std::ranges::find_if(result.outcomes, &Outcome::failed);
            first != result.outcomes.end()) {
            add_element(test, "failure",
                        {{"type", std::string(first->status_name())}, {"message", first->message}},
                        result.failures());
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
