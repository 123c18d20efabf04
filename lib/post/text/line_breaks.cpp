#include "post/text/line_breaks.hpp"

#include "post/text/characters.hpp"

#include <hb.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace seedreel {
namespace {

/// The line-breaking classes of Unicode's annex 14, each with the annex's abbreviation.
enum class BreakClass : std::uint8_t {
    letter,           // AL
    hebrew,           // HL
    digit,            // NU
    ideograph,        // ID
    flag_half,        // RI
    space,            // SP
    zero_width_space, // ZW
    word_joiner,      // WJ
    glue,             // GL
    breaks_after,     // BA
    breaks_before,    // BB
    dash,             // B2
    hyphen,           // HY
    opener,           // OP
    closer,           // CL
    parenthesis,      // CP
    quote,            // QU
    exclamation,      // EX
    infix,            // IS
    slash,            // SY
    ellipsis,         // IN
    nonstarter,       // NS, and the small kana of CJ
    prefix,           // PR
    postfix,          // PO
};

/// The characters whose line-breaking class does not follow from their Unicode general category, listed by
/// class.
constexpr std::array<std::pair<BreakClass, std::u32string_view>, 19> listed_classes{{
    {BreakClass::space, U" "},
    {BreakClass::zero_width_space, U"\u200b"},
    {BreakClass::word_joiner, U"\u2060\ufeff"},
    {BreakClass::glue, U"\u00a0\u0f0c\u2007\u2011\u202f"},
    {BreakClass::breaks_after, U"|\u00ad\u058a\u05be\u0964\u0965\u0e5a\u0e5b\u0f0b\u104a\u104b\u1361\u17d4"
                               U"\u17d5\u2010\u2012\u2013\u2027"},
    {BreakClass::breaks_before, U"\u00b4\u02c8\u02cc\u02df"},
    {BreakClass::dash, U"\u2014\u2e3a\u2e3b"},
    {BreakClass::hyphen, U"-"},
    {BreakClass::opener, U"\u00a1\u00bf"},
    {BreakClass::closer, U"\u3001\u3002\ufe11\ufe12\ufe50\ufe52\uff0c\uff0e\uff61\uff64"},
    {BreakClass::parenthesis, U")]"},
    {BreakClass::quote, U"\"'\u275b\u275c\u275d\u275e"},
    {BreakClass::exclamation, U"!?\u05c6\u061b\u061f\u06d4\u0f0d\u2762\u2763\ufe56\ufe57\uff01\uff1f"},
    {BreakClass::infix, U",.:;\u037e\u0589\u060c\u060d\u2044"},
    {BreakClass::slash, U"/"},
    {BreakClass::ellipsis, U"\u2024\u2025\u2026\u22ef"},
    {BreakClass::nonstarter,
     U"\u203c\u203d\u2047\u2048\u2049\u3005\u301c\u303b\u303c\u309b\u309c\u309d\u309e\u30a0\u30fb\u30fc\u30fd"
     U"\u30fe\ufe54\ufe55\uff1a\uff1b\uff65\uff70ぁぃぅぇぉっゃゅょゎゕゖァィゥェォッャュョヮヵヶｧｨｩｪｫｬｭｮｯ"},
    {BreakClass::prefix, U"+\\\u00b1\u2116\u2212\u2213"},
    {BreakClass::postfix, U"%\u00a2\u00b0\u066a\u2030\u2031\u2032\u2033\u2034\u2103\u2109\uff05\uffe0"},
}};

/// Returns whether a character lies in the Unicode blocks for Chinese and Japanese, including their
/// punctuation and full-width Latin letters.
bool is_east_asian(char32_t c) {
    return (c >= 0x2e80 && c <= 0xa4cf) || (c >= 0xf900 && c <= 0xfaff) || (c >= 0xfe30 && c <= 0xfe6f) ||
           (c >= 0xff01 && c <= 0xff9f) || (c >= 0x20000 && c <= 0x3ffff);
}

BreakClass break_class(char32_t c) {
    using enum BreakClass;
    for (const auto& [listed, members] : listed_classes) {
        if (is_one_of(c, members)) {
            return listed;
        }
    }
    switch (hb_unicode_general_category(hb_unicode_funcs_get_default(), c)) {
    case HB_UNICODE_GENERAL_CATEGORY_SPACE_SEPARATOR:
        return breaks_after;
    case HB_UNICODE_GENERAL_CATEGORY_OPEN_PUNCTUATION:
        return opener;
    case HB_UNICODE_GENERAL_CATEGORY_CLOSE_PUNCTUATION:
        return closer;
    case HB_UNICODE_GENERAL_CATEGORY_INITIAL_PUNCTUATION:
    case HB_UNICODE_GENERAL_CATEGORY_FINAL_PUNCTUATION:
        return quote;
    case HB_UNICODE_GENERAL_CATEGORY_CURRENCY_SYMBOL:
        return prefix;
    case HB_UNICODE_GENERAL_CATEGORY_DECIMAL_NUMBER:
        return is_east_asian(c) ? ideograph : digit;
    default:
        break;
    }
    if (c >= 0x1f1e6 && c <= 0x1f1ff) {
        return flag_half;
    }
    const bool is_emoji = c >= 0x1f300 && c <= 0x1faff;
    const bool is_korean = c >= 0x3131 && c <= 0x318e;
    if (is_emoji || (is_east_asian(c) && !is_korean)) {
        return ideograph;
    }
    return c >= 0x5d0 && c <= 0x5f2 ? hebrew : letter;
}

/// A base character together with the marks that attach to it. A line never breaks inside such a unit.
struct BreakUnit {
    std::size_t index = 0;
    char32_t base = ' ';
    BreakClass type = BreakClass::space;

    template <class... Types> [[nodiscard]] bool is(Types... types) const { return ((type == types) || ...); }
    [[nodiscard]] bool is_word() const { return is(BreakClass::letter, BreakClass::hebrew); }
    [[nodiscard]] bool is_opening_quote() const { return is_one_of(base, U"\u00ab\u2018\u201c\u2039"); }
    [[nodiscard]] bool is_closing_quote() const { return is_one_of(base, U"\u00bb\u2019\u201d\u203a"); }
};

/// The context of a possible line break between the characters `left` and `right`. Positions beyond the
/// paragraph's ends count as spaces.
struct BreakPlace {
    /// `last` is the last character before the break that is not a space, and `before_last` is the character
    /// before `last`.
    BreakUnit before_last;
    BreakUnit last;
    BreakUnit left;
    BreakUnit right;
    BreakUnit after;
    bool is_inside_flag = false;
};

/// Returns whether rules 11 to 17 of Unicode's annex 14 forbid a line break here. These rules apply even
/// across spaces.
bool is_held_across_spaces(const BreakPlace& at) {
    using enum BreakClass;
    const bool starts_number = at.left.is(space) && at.right.is(infix) && at.after.is(digit);
    const bool opens_quotation = at.last.is_opening_quote() && at.before_last.is(space, opener, quote, glue);
    const bool closes_quotation =
        at.right.is_closing_quote() &&
        at.after.is(space, glue, closer, parenthesis, quote, exclamation, infix, slash);
    return at.left.is(word_joiner, glue) || at.right.is(word_joiner) ||
           (at.right.is(glue) && !at.left.is(space, breaks_after, hyphen)) ||
           (at.right.is(closer, parenthesis, exclamation, infix, slash) && !starts_number) ||
           at.last.is(opener) || opens_quotation || closes_quotation ||
           (at.last.is(closer, parenthesis) && at.right.is(nonstarter)) ||
           (at.last.is(dash) && at.right.is(dash));
}

/// Returns whether rules 19 to 22 of Unicode's annex 14, which cover quotation marks, hyphens and other
/// punctuation, forbid a line break here.
bool is_held_by_punctuation(const BreakPlace& at) {
    using enum BreakClass;
    // Among Chinese characters, a quotation mark behaves as a bracket.
    const bool opens =
        at.right.is_opening_quote() && is_east_asian(at.left.base) && is_east_asian(at.after.base);
    const bool closes =
        at.left.is_closing_quote() && is_east_asian(at.before_last.base) && is_east_asian(at.right.base);
    const bool follows_hyphen = at.left.is(hyphen) || at.left.base == 0x2010;
    return (at.right.is(quote) && !opens) || (at.left.is(quote) && !closes) ||
           (follows_hyphen && at.before_last.is(space) && at.right.is(letter)) ||
           (at.left.is(hyphen, breaks_after) && at.before_last.is(hebrew) && !at.right.is(hebrew)) ||
           at.right.is(breaks_after, hyphen, nonstarter, ellipsis) || at.left.is(breaks_before) ||
           (at.left.is(slash) && at.right.is(hebrew));
}

/// Returns whether rules 23 to 30 of Unicode's annex 14, which keep words and numbers whole, forbid a line
/// break here.
bool is_inside_word(const BreakPlace& at) {
    using enum BreakClass;
    const auto& [left, right] = std::pair{at.left, at.right};
    const auto is_alphanumeric = [](const BreakUnit& unit) { return unit.is_word() || unit.is(digit); };
    if (is_alphanumeric(right)) {
        return is_alphanumeric(left) || left.is(prefix, postfix, infix, parenthesis) ||
               (right.is(digit) && (left.is(hyphen) || (left.is(slash) && at.before_last.is(digit))));
    }
    if (right.is(prefix, postfix)) {
        return is_alphanumeric(left) || (left.is(ideograph) && right.is(postfix)) ||
               (left.is(closer, parenthesis, infix, slash) && at.before_last.is(digit));
    }
    if (right.is(opener)) {
        return (is_alphanumeric(left) && !is_east_asian(right.base)) ||
               (left.is(prefix, postfix) && at.after.is(digit));
    }
    return (left.is(prefix) && right.is(ideograph)) || at.is_inside_flag;
}

bool may_break(const BreakPlace& at) {
    using enum BreakClass;
    if (at.right.is(space, zero_width_space)) {
        return false;
    }
    if (at.last.is(zero_width_space)) {
        return true;
    }
    return !is_held_across_spaces(at) &&
           (at.left.is(space) || (!is_held_by_punctuation(at) && !is_inside_word(at)));
}

std::vector<BreakUnit> break_units(std::u32string_view text) {
    std::vector<BreakUnit> units;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const BreakClass type = break_class(text[i]);
        const bool can_attach = i > 0 && !units.back().is(BreakClass::space, BreakClass::zero_width_space);
        const bool is_control = is_invisible(text[i]) && type == BreakClass::letter;
        const bool attaches =
            can_attach && (is_control || is_attached(text[i]) || text[i - 1] == zero_width_joiner);
        if (!attaches) {
            units.push_back({i, text[i], type});
        }
    }
    return units;
}

} // namespace

std::vector<bool> line_starts(std::u32string_view text) {
    const std::vector<BreakUnit> units = break_units(text);
    std::vector<bool> starts(text.size());
    BreakPlace place;
    for (std::size_t i = 1; i < units.size(); ++i) {
        place.left = units[i - 1];
        place.right = units[i];
        place.after = i + 1 < units.size() ? units[i + 1] : BreakUnit();
        if (!place.left.is(BreakClass::space)) {
            place.before_last = i > 1 ? units[i - 2] : BreakUnit();
            place.last = place.left;
        }
        place.is_inside_flag = !place.is_inside_flag && place.left.is(BreakClass::flag_half) &&
                               place.right.is(BreakClass::flag_half);
        starts[place.right.index] = may_break(place);
    }
    return starts;
}

} // namespace seedreel
