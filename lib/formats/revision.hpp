#pragma once

#include <charconv>
#include <string>

namespace seedreel {

/// Reads the revision that an output stores as text. An output that stores none, or no number, has revision
/// 0.
inline int read_revision(std::string_view text) {
    int revision = 0;
    std::from_chars(text.data(), text.data() + text.size(), revision);
    return revision;
}

/// The text that an output stores for a revision. It is empty for revision 0, which is not stored.
inline std::string revision_text(int revision) { return revision > 0 ? std::to_string(revision) : ""; }

} // namespace seedreel
