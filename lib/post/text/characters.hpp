#pragma once

// What Unicode says of single characters, as far as setting a title needs it.

#include <string_view>

namespace seedreel {

inline constexpr char32_t soft_hyphen = 0xad;
inline constexpr char32_t zero_width_joiner = 0x200d;

inline bool is_one_of(char32_t character, std::u32string_view set) {
    return set.find(character) != std::u32string_view::npos;
}

/// Spreadsheets and slide programs use the rarer ones.
inline bool is_line_end(char32_t character) { return is_one_of(character, U"\n\r\v\f\x85\u2028\u2029"); }

/// Selectors, joiners, marks of direction and their like, which need no glyph.
bool is_invisible(char32_t character);

/// Those, and spaces.
bool is_blank(char32_t character);

/// Whether it lies in one of the blocks that emoji come from, or is the keycap.
bool is_emoji(char32_t character);

/// Whether it is drawn as a colour emoji even without a selector, as a star or a tick mark is not. This is
/// Unicode's property Emoji_Presentation.
bool has_emoji_presentation(char32_t character);

/// Accents, vowel signs, selectors and joiners: what is attached to the character before it.
bool is_attached(char32_t character);

/// Whether two neighbours are parts of one grapheme cluster, which a reader takes for one letter.
bool continues_cluster(char32_t before, char32_t after);

} // namespace seedreel
