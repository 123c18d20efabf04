#pragma once

// These functions give the Unicode properties of characters that text layout needs.

#include <string_view>

namespace seedreel {

inline constexpr char32_t soft_hyphen = 0xad;
inline constexpr char32_t zero_width_joiner = 0x200d;

inline bool is_one_of(char32_t character, std::u32string_view set) {
    return set.find(character) != std::u32string_view::npos;
}

/// Returns whether a character ends a line. The set includes rare line ends, such as the vertical tab,
/// because spreadsheets and slide programs write them.
inline bool is_line_end(char32_t character) { return is_one_of(character, U"\n\r\v\f\x85\u2028\u2029"); }

/// Returns whether a character needs no glyph, as with variation selectors, joiners and direction marks.
bool is_invisible(char32_t character);

/// Returns whether a character is a space, or an invisible character such as a joiner.
bool is_blank(char32_t character);

/// Returns whether a character lies in one of the Unicode blocks that emoji come from, or is the combining
/// keycap.
bool is_emoji(char32_t character);

/// Returns whether a character is drawn as a colour emoji even without a variation selector. A plain star or
/// tick mark is not. This is Unicode's property Emoji_Presentation.
bool has_emoji_presentation(char32_t character);

/// Returns whether a character attaches to the one before it, as accents, vowel signs, variation selectors
/// and joiners do.
bool is_attached(char32_t character);

/// Returns whether two adjacent characters belong to one grapheme cluster, which a reader sees as one letter.
bool continues_cluster(char32_t before, char32_t after);

} // namespace seedreel
