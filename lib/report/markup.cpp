#include "report/markup.hpp"

#include "base/text.hpp"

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

std::string markup_text(const pugi::xml_document& document, unsigned flags) {
    // A stream would tie this to the standard library that pugixml was built with.
    struct Writer final : pugi::xml_writer {
        void write(const void* bytes, std::size_t count) override {
            text.append(static_cast<const char*>(bytes), count);
        }
        std::string text;
    } writer;
    document.save(writer, "  ", flags | pugi::format_no_declaration);
    return writer.text;
}

} // namespace seedreel
