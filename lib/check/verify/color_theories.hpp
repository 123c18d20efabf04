#pragma once

#include "check/verify/faults.hpp"
#include "io/video/video_format.hpp"
#include "post/stamp/code.hpp"

namespace seedreel {

/// The stamp's patches as signals, from 0 to 255.
using Patches = std::array<Vec3, patch_colors.size()>;

enum class MatrixMistake : std::uint8_t { none, bt601_read_as_bt709, bt709_read_as_bt601 };

/// One correct or mistaken colour conversion that a pipeline may have made, and the colours that it gives the
/// stamp's patches.
struct ColorTheory {
    /// The kind of fault that this conversion is. It is empty for a correct conversion.
    std::optional<FaultKind> fault;
    /// The words that describe the fault in a message. They complete the sentence "the frames are ...".
    std::string state;
    Patches patches;
    MatrixMistake matrix_mistake = MatrixMistake::none;
};

/// Returns the theories for frames with these colour tags: each correct conversion, and each known mistake.
/// The first theory is the plain correct conversion.
std::vector<ColorTheory> color_theories(ColorTags tags);

/// Returns the stamp's patches after HLG was written with one of its two OOTFs and read with the other, for
/// both orders. They are BT.709 signals, before any tone curve or clipping.
std::vector<Patches> patches_with_mismatched_ootf();

Vec3 within_gamut(Vec3 signal);

} // namespace seedreel
