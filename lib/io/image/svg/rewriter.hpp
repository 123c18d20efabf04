#pragma once

// librsvg skips what it does not know, in silence. So it is never given a user's file. It is given a
// rewritten one, with no style sheet, no inheritance and no text, and only those features that it draws as a
// browser does.

#include "io/image/svg/document.hpp"

#include <cstdint>

namespace seedreel::svg {

/// How to write a compound clip path: one that has several shapes, or is clipped itself. librsvg joins the
/// shapes into one path, which is wrong if they overlap in some ways, and ignores their clipping. As a mask
/// it is always right, but slower, and shapes that touch have a faint seam.
enum class CompoundClips : std::uint8_t { as_paths, as_masks };

struct Rewritten {
    std::string markup;
    bool has_compound_clips = false;
};

/// Rewrites an SVG with only the features that librsvg draws as a browser does. Throws an InputError that
/// names any visible feature which cannot be rewritten so.
Rewritten rewrite(const Document& document, CompoundClips clips);

} // namespace seedreel::svg
