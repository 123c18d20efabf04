#pragma once

#include <charconv>
#include <string_view>

namespace seedreel {

/// Reads the revision that an output stores as text. An output that stores none, or no number, has revision
/// 0.
inline int read_revision(std::string_view text) {
    int revision = 0;
    std::from_chars(text.data(), text.data() + text.size(), revision);
    return revision;
}

} // namespace seedreel
