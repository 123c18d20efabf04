// Building XML and HTML with pugixml, which does the escaping.
#pragma once

#include <pugixml.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace seedreel {

using Attributes = std::vector<std::pair<const char*, std::string>>;

/// Adds an element. The values and the text may be any bytes: what XML cannot hold becomes U+FFFD.
pugi::xml_node add_element(pugi::xml_node parent, const char* name, const Attributes& attributes = {},
                           std::string_view text = {});

/// `flags` are pugixml's.
std::string markup_text(const pugi::xml_document& document, unsigned flags);

} // namespace seedreel
