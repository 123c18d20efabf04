// Recognises the reports of every release, in order to remove them.

#include "report/markup.hpp"
#include "report/report.hpp"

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

void withdraw_html_report(const Path& folder, const Inputs& spared) {
    constexpr std::size_t most_bytes = std::size_t{1} << 26U;
    const std::string page = start_of_file(folder / "index.html", most_bytes);
    // Release 1 gave it the first title.
    const std::string head = page.substr(0, page.find("<style>"));
    if (head.find("<title>seedreel check</title>") == std::string::npos &&
        head.find("<title>seedreel report</title>") == std::string::npos) {
        return;
    }
    remove_output(folder / "index.html");
    // Its pictures are the quoted names in it that seedreel gives to pictures.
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
