#include "text/paragraph.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <fmt/format.h>
#include <fribidi.h>
#include <hb.h>

namespace seedreel {
namespace {

/// What must be the same throughout a run that is shaped at once.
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

std::vector<RunStyle> styles_of(std::span<const std::uint32_t> text, const Fonts& fonts) {
    const std::vector<FriBidiLevel> levels = embedding_levels(text);
    std::vector<RunStyle> styles;
    RunStyle style{0, HB_SCRIPT_COMMON, fonts.front().get()};
    for (const std::uint32_t character : text) {
        // Punctuation and accents belong to the script before them, and an accent stays in its letter's font.
        const hb_script_t script = hb_unicode_script(hb_unicode_funcs_get_default(), character);
        style.script = script == HB_SCRIPT_COMMON || script == HB_SCRIPT_INHERITED ? style.script : script;
        const auto font =
            std::ranges::find_if(fonts, [character](const auto& each) { return each->has(character); });
        if (font != fonts.end() && script != HB_SCRIPT_INHERITED) {
            style.font = font->get();
        }
        style.level = static_cast<unsigned char>(levels[styles.size()]);
        styles.push_back(style);
    }
    return styles;
}

/// Lines break after spaces and hyphens, and between the characters of Chinese and Japanese.
bool may_break(char32_t before, char32_t after) {
    const auto is_ideograph = [](char32_t c) {
        return (c >= 0x3041 && c <= 0x30fa) || (c >= 0x3400 && c <= 0x9fff);
    };
    const bool ends_word =
        std::u32string_view(U" \u200b\u3000\u3001\u3002\u2013\u2014").find(before) != std::u32string::npos;
    const bool is_hyphen = before == '-' && (after < '0' || after > '9');
    return after != ' ' && (ends_word || is_hyphen || (is_ideograph(before) && is_ideograph(after)));
}

[[noreturn]] void refuse_character(std::u32string_view from_cluster, const Font& font) {
    const auto missing =
        std::ranges::find_if(from_cluster, [&font](char32_t each) { return !font.has(each); });
    const char32_t character = missing != from_cluster.end() ? *missing : from_cluster.front();
    throw InputError(
        fmt::format("the font has no glyph for {} (U+{:04X}); add a file that has it to the list in `font`",
                    in_quotes(to_utf8({&character, 1})), static_cast<std::uint32_t>(character)));
}

} // namespace

Paragraph::Paragraph(std::u32string_view text, const Fonts& fonts) {
    if (text.empty()) {
        return;
    }
    const std::vector<std::uint32_t> codes(text.begin(), text.end());
    const std::vector<RunStyle> styles = styles_of(codes, fonts);
    const std::unique_ptr<hb_buffer_t, decltype(&hb_buffer_destroy)> owner(hb_buffer_create(),
                                                                           hb_buffer_destroy);
    hb_buffer_t* buffer = owner.get();
    for (auto run = styles.begin(); run != styles.end();) {
        const auto end =
            std::find_if(run, styles.end(), [run](const RunStyle& each) { return each != *run; });
        const bool is_reversed = run->level % 2 == 1;
        // No language is set: HarfBuzz would take the machine's.
        hb_buffer_clear_contents(buffer);
        hb_buffer_add_utf32(buffer, codes.data(), static_cast<int>(codes.size()),
                            static_cast<unsigned>(run - styles.begin()), static_cast<int>(end - run));
        hb_buffer_set_direction(buffer, is_reversed ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
        hb_buffer_set_script(buffer, run->script);
        constexpr std::array<const char*, 2> shapers{"ot", nullptr};
        hb_shape_full(run->font->handle(), buffer, nullptr, 0, shapers.data());
        if (is_reversed) {
            hb_buffer_reverse(buffer);
        }
        unsigned count = 0;
        const hb_glyph_info_t* shaped = hb_buffer_get_glyph_infos(buffer, &count);
        const hb_glyph_position_t* places = hb_buffer_get_glyph_positions(buffer, nullptr);
        for (unsigned i = 0; i < count; ++i) {
            const std::size_t cluster = shaped[i].cluster;
            if (shaped[i].codepoint == 0) {
                refuse_character(text.substr(cluster), *run->font);
            }
            const double unit = run->font->unit();
            const bool starts_cluster = !glyphs.empty() && glyphs.back().cluster != cluster;
            glyphs.push_back({run->font,
                              shaped[i].codepoint,
                              cluster,
                              run->level,
                              places[i].x_advance * unit,
                              {places[i].x_offset * unit, -places[i].y_offset * unit},
                              text[cluster] == ' ',
                              starts_cluster && cluster > 0 && may_break(text[cluster - 1], text[cluster])});
        }
        run = end;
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
