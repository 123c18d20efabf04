#include "post/text/paragraph.hpp"

#include "post/text/characters.hpp"
#include "post/text/font_choice.hpp"
#include "post/text/line_breaks.hpp"

#include <climits>
#include <fribidi.h>
#include <hb.h>

namespace seedreel {
namespace {

/// The properties that all characters must share in a run of text that HarfBuzz shapes in one call.
struct RunStyle {
    int level = 0;
    hb_script_t script = HB_SCRIPT_COMMON;
    const Font* font = nullptr;

    friend bool operator==(const RunStyle&, const RunStyle&) = default;
};

std::vector<FriBidiLevel> embedding_levels(std::span<const std::uint32_t> text) {
    const auto count = static_cast<FriBidiStrIndex>(text.size());
    std::vector<FriBidiCharType> types(text.size());
    std::vector<FriBidiBracketType> brackets(text.size());
    std::vector<FriBidiLevel> levels(text.size());
    fribidi_get_bidi_types(text.data(), count, types.data());
    fribidi_get_bracket_types(text.data(), count, types.data(), brackets.data());
    FriBidiParType direction = FRIBIDI_PAR_ON;
    if (fribidi_get_par_embedding_levels_ex(types.data(), brackets.data(), count, &direction,
                                            levels.data()) == 0) {
        throw std::bad_alloc();
    }
    return levels;
}

std::vector<RunStyle> styles_of(std::span<const std::uint32_t> text, std::span<const Font* const> fonts) {
    const std::vector<FriBidiLevel> levels = embedding_levels(text);
    std::vector<RunStyle> styles;
    hb_script_t script = HB_SCRIPT_COMMON;
    for (std::size_t i = 0; i < text.size(); ++i) {
        // Punctuation and accents belong to the script before them.
        const hb_script_t declared = hb_unicode_script(hb_unicode_funcs_get_default(), text[i]);
        script = declared == HB_SCRIPT_COMMON || declared == HB_SCRIPT_INHERITED ? script : declared;
        styles.push_back({static_cast<unsigned char>(levels[i]), script, fonts[i]});
    }
    return styles;
}

/// Returns whether the first of `styles` is in a script whose letters join, such as Arabic. Punctuation at
/// the start of a paragraph counts as the script that follows it.
bool is_cursive(std::span<const RunStyle> styles) {
    constexpr std::array joining{HB_SCRIPT_ARABIC,  HB_SCRIPT_SYRIAC, HB_SCRIPT_NKO,
                                 HB_SCRIPT_MANDAIC, HB_SCRIPT_ADLAM,  HB_SCRIPT_HANIFI_ROHINGYA};
    const auto named =
        std::ranges::find_if(styles, [](const RunStyle& each) { return each.script != HB_SCRIPT_COMMON; });
    return named != styles.end() &&
           (named->script == HB_SCRIPT_MONGOLIAN ||
            (styles.front().level % 2 == 1 && std::ranges::count(joining, named->script) > 0));
}

/// Shapes `count` characters of one style, starting at index `first`. Returns the glyphs in reading order.
std::vector<Glyph> shaped_run(std::span<const std::uint32_t> text, std::size_t first, std::size_t count,
                              const RunStyle& style, Ligatures ligatures) {
    const ShapingBuffer owner(hb_buffer_create(), hb_buffer_destroy);
    hb_buffer_t* buffer = owner.get();
    const bool is_reversed = style.level % 2 == 1;
    // No language is set, and none is guessed, because HarfBuzz would guess it from the machine's locale.
    hb_buffer_add_utf32(buffer, text.data(), static_cast<int>(text.size()), static_cast<unsigned>(first),
                        static_cast<int>(count));
    hb_buffer_set_direction(buffer, is_reversed ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
    hb_buffer_set_script(buffer, style.script);
    constexpr std::array<const char*, 2> shapers{"ot", nullptr};
    constexpr std::array<hb_feature_t, 2> ligatures_off{
        {{HB_TAG('l', 'i', 'g', 'a'), 0, 0, UINT_MAX}, {HB_TAG('c', 'l', 'i', 'g'), 0, 0, UINT_MAX}}};
    hb_shape_full(style.font->handle(), buffer, ligatures_off.data(), ligatures == Ligatures::usual ? 0 : 2,
                  shapers.data());
    if (is_reversed) {
        hb_buffer_reverse(buffer);
    }
    unsigned length = 0;
    const hb_glyph_info_t* shaped = hb_buffer_get_glyph_infos(buffer, &length);
    const hb_glyph_position_t* places = hb_buffer_get_glyph_positions(buffer, nullptr);
    const double unit = style.font->unit();
    std::vector<Glyph> glyphs;
    glyphs.reserve(length);
    for (unsigned i = 0; i < length; ++i) {
        glyphs.push_back({style.font, shaped[i].codepoint, shaped[i].cluster, style.level,
                          places[i].x_advance * unit,
                          Vec2{places[i].x_offset * unit, -places[i].y_offset * unit}});
    }
    return glyphs;
}

/// Gives a soft hyphen the visible glyph and advance that it needs at the end of a line. HarfBuzz shapes it
/// as invisible.
void reveal_hyphen(Glyph& glyph) {
    if (const unsigned hyphen = glyph.font->glyph_for('-'); hyphen != 0) {
        glyph.id = hyphen;
        glyph.advance = hb_font_get_glyph_h_advance(glyph.font->handle(), hyphen) * glyph.font->unit();
        glyph.is_soft_hyphen = true;
    }
}

} // namespace

Paragraph::Paragraph(std::u32string text, const Fonts& fonts, Ligatures ligatures) {
    if (text.empty()) {
        return;
    }
    const std::vector<bool> starts = line_starts(text);
    const std::vector<const Font*> chosen = choose_fonts(text, fonts);
    const std::vector<std::uint32_t> codes(text.begin(), text.end());
    const std::vector<RunStyle> styles = styles_of(codes, chosen);
    for (std::size_t first = 0, end = 0; first < styles.size(); first = end) {
        while (end < styles.size() && styles[end] == styles[first]) {
            ++end;
        }
        const bool joins = is_cursive(std::span(styles).subspan(first));
        for (Glyph glyph :
             shaped_run(codes, first, end - first, styles[first], joins ? Ligatures::usual : ligatures)) {
            const std::size_t index = glyph.cluster;
            // HarfBuzz puts some parts of a conjunct in separate clusters, so they are merged here.
            const bool continues = !glyphs.empty() && (index == 0 || index == glyphs.back().cluster ||
                                                       continues_cluster(text[index - 1], text[index]));
            glyph.cluster = continues ? glyphs.back().cluster : index;
            glyph.is_space = text[index] == ' ';
            glyph.may_start_line = !glyphs.empty() && !continues && starts[index];
            glyph.takes_tracking = !joins && !is_invisible(text[glyph.cluster]);
            if (text[index] == soft_hyphen && index + 1 < text.size() && starts[index + 1]) {
                reveal_hyphen(glyph);
            }
            glyphs.push_back(glyph);
        }
    }
}

std::vector<Glyph> in_visual_order(std::span<const Glyph> line) {
    // Rule L2 of the bidirectional algorithm: from the highest level down, reverse each run at or above it.
    std::vector<Glyph> glyphs(line.begin(), line.end());
    for (int level = line.empty() ? 0 : std::ranges::max(line, {}, &Glyph::level).level; level > 0; --level) {
        const auto is_embedded = [level](const Glyph& glyph) { return glyph.level >= level; };
        for (auto run = glyphs.begin();
             (run = std::find_if(run, glyphs.end(), is_embedded)) != glyphs.end();) {
            const auto end = std::find_if_not(run, glyphs.end(), is_embedded);
            std::reverse(run, end);
            run = end;
        }
    }
    return glyphs;
}

} // namespace seedreel
