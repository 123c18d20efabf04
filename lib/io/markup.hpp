#pragma once

#include <pugixml.hpp>

#include <string>

namespace seedreel {

/// Returns any XML or HTML document as text, with no XML declaration. `flags` are pugixml's formatting flags.
inline std::string markup_text(const pugi::xml_document& document, unsigned flags) {
    // Writing to a std::ostream would tie this code to the standard library that pugixml was built with.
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
