#include "post/text/characters.hpp"

#include <hb.h>

namespace seedreel {
namespace {

hb_unicode_general_category_t category_of(char32_t character) {
    return hb_unicode_general_category(hb_unicode_funcs_get_default(), character);
}

bool is_between(char32_t character, char32_t first, char32_t last) {
    return character >= first && character <= last;
}

bool is_selector(char32_t character) {
    return is_between(character, 0xfe00, 0xfe0f) || is_between(character, 0xe0020, 0xe01ef);
}

} // namespace

bool is_invisible(char32_t character) {
    return category_of(character) == HB_UNICODE_GENERAL_CATEGORY_FORMAT || is_selector(character);
}

bool is_blank(char32_t character) {
    return category_of(character) == HB_UNICODE_GENERAL_CATEGORY_SPACE_SEPARATOR || is_invisible(character);
}

bool is_emoji(char32_t character) {
    const bool is_music = is_between(character, 0x2669, 0x266f);
    return is_between(character, 0x1f000, 0x1faff) || (is_between(character, 0x2600, 0x27bf) && !is_music) ||
           is_between(character, 0x231a, 0x23ff) || is_between(character, 0x2b05, 0x2b55) ||
           character == 0x20e3;
}

bool has_emoji_presentation(char32_t character) {
    constexpr std::u32string_view others =
        U"\u231a\u231b\u23e9\u23ea\u23eb\u23ec\u23f0\u23f3\u25fd\u25fe\u2614\u2615\u267f\u2693\u26a1\u26aa"
        U"\u26ab\u26bd\u26be\u26c4\u26c5\u26ce\u26d4\u26ea\u26f2\u26f3\u26f5\u26fa\u26fd\u2705\u270a\u270b"
        U"\u2728\u274c\u274e\u2753\u2754\u2755\u2757\u2795\u2796\u2797\u27b0\u27bf\u2b1b\u2b1c\u2b50\u2b55"
        U"\U0001f004\U0001f0cf";
    const bool is_zodiac = is_between(character, 0x2648, 0x2653);
    return is_between(character, 0x1f18e, 0x1faff) || is_zodiac || is_one_of(character, others);
}

bool is_attached(char32_t character) {
    const hb_unicode_general_category_t category = category_of(character);
    const bool is_skin_tone = is_between(character, 0x1f3fb, 0x1f3ff);
    // These characters attach too: the zero-width non-joiner and joiner, the vowel "am" of Thai and Lao, and
    // the voicing marks of half-width katakana.
    constexpr std::u32string_view others = U"\u200c\u200d\u0e33\u0eb3\uff9e\uff9f";
    return category == HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_ENCLOSING_MARK || is_skin_tone || is_selector(character) ||
           is_one_of(character, others);
}

bool continues_cluster(char32_t before, char32_t after) {
    // A virama ties two consonants into a conjunct. These are the viramas of the scripts from Devanagari to
    // Khmer.
    constexpr std::u32string_view viramas = U"\u094d\u09cd\u0acd\u0b4d\u0c4d\u0ccd\u0d4d\u1039\u17d2";
    return is_attached(after) ||
           (is_one_of(before, viramas) && category_of(after) == HB_UNICODE_GENERAL_CATEGORY_OTHER_LETTER) ||
           (before == zero_width_joiner && category_of(after) == HB_UNICODE_GENERAL_CATEGORY_OTHER_SYMBOL);
}

} // namespace seedreel
