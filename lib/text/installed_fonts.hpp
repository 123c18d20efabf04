#pragma once

// Searching the machine's fonts is only for advice in messages. No pixel may depend on it.

#include "text/font.hpp"

namespace seedreel {

struct FontSearch {
    /// The installed font files that draw what the given fonts lack.
    Words files;
    /// If some character is in no installed font, the Debian package that is most likely to have it.
    std::string missing_package;
};

/// Asks fontconfig for fonts to add to `fonts`, so that all of a UTF-8 text can be drawn. Without
/// fontconfig, it finds none.
FontSearch find_installed_fonts(std::string_view text, Fonts fonts);

} // namespace seedreel
