#include "post/text/font_choice.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/system/file.hpp"
#include "core/system/library.hpp"
#include "post/text/characters.hpp"
#include "post/text/font.hpp"

#include <algorithm>
#include <fmt/format.h>
#include <fontconfig/fontconfig.h>
#include <hb.h>

namespace seedreel {
namespace {

template <class Suits> const Font* first_font(const Fonts& fonts, Suits suits) {
    const auto found = std::ranges::find_if(fonts, [&](const auto& font) { return suits(*font); });
    return found != fonts.end() ? found->get() : nullptr;
}

const Font* first_with(char32_t character, const Fonts& fonts) {
    // A bitmap emoji font has digits and a space too, but they are meant only for emoji sequences. So other
    // fonts are preferred for Latin-1 characters.
    const Font* best = first_font(fonts, [character](const Font& font) {
        return (font.has_outlines() || character > 0xff) && font.has(character);
    });
    return best != nullptr ? best
                           : first_font(fonts, [character](const Font& font) { return font.has(character); });
}

/// Returns a common dash that looks like a rare one, or any other character unchanged. Word processors write
/// the rare dashes, and few fonts have them.
char32_t plainer_dash(char32_t character) {
    if (is_one_of(character, U"\u2010\u2011\u2043")) {
        return '-';
    }
    return character == 0x2012 ? 0x2013 : character;
}

[[noreturn]] void refuse_cluster(std::u32string_view cluster, const Fonts& fonts) {
    const auto missing = std::ranges::find_if(cluster, [&fonts](char32_t each) {
        return !is_invisible(each) && first_with(each, fonts) == nullptr;
    });
    if (missing == cluster.end()) {
        throw InputError(fmt::format("no one font can draw all of {}", in_quotes(to_utf8(cluster))));
    }
    const std::string named = fmt::format("{} (U+{:04X})", in_quotes(to_utf8({&*missing, 1})),
                                          static_cast<std::uint32_t>(*missing));
    if (first_font(fonts, [&](const Font& font) { return font.lists(*missing); }) != nullptr) {
        throw InputError(fmt::format("the font has {} only in a form of colour that cannot be drawn", named));
    }
    const bool needs_color = is_color_emoji(cluster) && std::ranges::none_of(fonts, &Font::has_color);
    throw InputError(
        fmt::format("the font has no glyph for {}{}", named,
                    needs_color ? ", which needs a colour font such as fonts-noto-color-emoji" : ""));
}

/// Returns whether a variation selector, a skin tone or a joiner marks a cluster as a colour emoji. Such a
/// cluster prefers a colour font, even if a plain font has its first character.
bool asks_for_color(std::u32string_view cluster) {
    return cluster.size() > 1 && cluster.find(U'\ufe0e') == std::u32string_view::npos &&
           (is_emoji(cluster.front()) || cluster.find(U'\ufe0f') != std::u32string_view::npos);
}

/// Returns the first font that has each character, without regard to clusters. An accent, or a character that
/// no font has, gets the previous character's font, in which HarfBuzz may still compose it from other glyphs.
/// Rare dashes that no font has are replaced in `text`.
std::vector<const Font*> fonts_by_character(std::u32string& text, const Fonts& fonts) {
    std::vector<const Font*> chosen;
    const Font* font = fonts.front().get();
    for (char32_t& character : text) {
        if (first_with(character, fonts) == nullptr && !font->can_draw({&character, 1})) {
            character = plainer_dash(character);
        }
        const Font* first_match = first_with(character, fonts);
        const bool is_accent =
            hb_unicode_script(hb_unicode_funcs_get_default(), character) == HB_SCRIPT_INHERITED;
        font = chosen.emplace_back(first_match != nullptr && !is_accent ? first_match : font);
    }
    return chosen;
}

/// Returns whether a cluster can be drawn in pieces from two or more fonts. `fonts` gives the font for each
/// of its characters.
bool can_draw_apart(std::u32string_view cluster, std::span<const Font* const> fonts) {
    for (std::size_t i = 0; i < cluster.size(); ++i) {
        if (!fonts[i]->can_draw(cluster.substr(i, 1))) {
            return false;
        }
    }
    return std::ranges::count(fonts, fonts.front()) < std::ssize(fonts);
}

/// Returns whether the fallback font should draw a cluster that `fonts` cannot. It has no colour, so it
/// replaces neither an emoji nor a colour font's glyph.
bool suits_fallback_font(std::u32string_view cluster, const Fonts& fonts) {
    const auto has_undrawable_glyph = [cluster](const Font& font) {
        return font.has_color() && font.lists(cluster.front()) && !font.has(cluster.front());
    };
    return !is_color_emoji(cluster) && first_font(fonts, has_undrawable_glyph) == nullptr &&
           fallback_font().can_draw(cluster);
}

/// Returns the font for each character, and keeps each grapheme cluster in one font where possible. Calls
/// `on_missing(cluster)` for each cluster that cannot be drawn.
template <class OnMissing>
std::vector<const Font*> fonts_by_cluster(std::u32string& text, const Fonts& fonts, OnMissing on_missing) {
    std::vector<const Font*> chosen = fonts_by_character(text, fonts);
    for (std::size_t start = 0, end = 1; start < text.size(); start = end++) {
        while (end < text.size() && continues_cluster(text[end - 1], text[end])) {
            ++end;
        }
        const std::u32string_view cluster = std::u32string_view(text).substr(start, end - start);
        const auto can_draw = [cluster](const Font& font) { return font.can_draw(cluster); };
        const std::span cluster_fonts = std::span(chosen).subspan(start, cluster.size());
        const Font* font = first_font(fonts, [&](const Font& each) {
            return each.has_color() && asks_for_color(cluster) && can_draw(each);
        });
        if (font == nullptr) {
            font = can_draw(*cluster_fonts.front()) ? cluster_fonts.front() : first_font(fonts, can_draw);
        }
        if (font != nullptr) {
            std::ranges::fill(cluster_fonts, font);
        } else if (can_draw_apart(cluster, cluster_fonts)) {
            continue;
        } else if (suits_fallback_font(cluster, fonts)) {
            std::ranges::fill(cluster_fonts, &fallback_font());
        } else {
            on_missing(cluster);
        }
    }
    return chosen;
}

} // namespace

bool is_color_emoji(std::u32string_view cluster) {
    return asks_for_color(cluster) ||
           (has_emoji_presentation(cluster.front()) && cluster.find(U'\ufe0e') == std::u32string_view::npos);
}

std::vector<const Font*> choose_fonts(std::u32string& text, const Fonts& fonts) {
    return fonts_by_cluster(text, fonts,
                            [&fonts](std::u32string_view cluster) { refuse_cluster(cluster, fonts); });
}

std::set<std::u32string> missing_clusters(std::u32string text, const Fonts& fonts) {
    std::set<std::u32string> missing;
    fonts_by_cluster(text, fonts, [&missing](std::u32string_view cluster) { missing.emplace(cluster); });
    return missing;
}

namespace {

using Clusters = std::set<std::u32string>;

// NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is a function's
#define SEEDREEL_FC(name) fontconfig.get<decltype(name)>(#name)

/// Returns the installed font files that have any of the characters. Files that have more of them come first,
/// and ties go to the font that the machine prefers for sans-serif text. Throws a MachineError if fontconfig
/// is not installed.
Words files_with_any_of(const std::u32string& characters) {
    static const Library fontconfig("libfontconfig.so.1");
    const std::unique_ptr<FcCharSet, decltype(&FcCharSetDestroy)> wanted(SEEDREEL_FC(FcCharSetCreate)(),
                                                                         SEEDREEL_FC(FcCharSetDestroy));
    for (const char32_t character : characters) {
        SEEDREEL_FC(FcCharSetAddChar)(wanted.get(), character);
    }
    const std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)> pattern(
        SEEDREEL_FC(FcNameParse)(reinterpret_cast<const FcChar8*>("sans-serif")),
        SEEDREEL_FC(FcPatternDestroy));
    SEEDREEL_FC(FcPatternAddCharSet)(pattern.get(), FC_CHARSET, wanted.get());
    SEEDREEL_FC(FcConfigSubstitute)(nullptr, pattern.get(), FcMatchPattern);
    SEEDREEL_FC(FcDefaultSubstitute)(pattern.get());
    FcResult result{};
    const std::unique_ptr<FcFontSet, decltype(&FcFontSetDestroy)> sorted(
        SEEDREEL_FC(FcFontSort)(nullptr, pattern.get(), FcFalse, nullptr, &result),
        SEEDREEL_FC(FcFontSetDestroy));
    Words files;
    for (int i = 0; sorted && i < sorted->nfont; ++i) {
        FcChar8* file = nullptr;
        FcCharSet* covered = nullptr;
        SEEDREEL_FC(FcPatternGetString)(sorted->fonts[i], FC_FILE, 0, &file);
        SEEDREEL_FC(FcPatternGetCharSet)(sorted->fonts[i], FC_CHARSET, 0, &covered);
        if (file != nullptr && covered != nullptr &&
            SEEDREEL_FC(FcCharSetIntersectCount)(wanted.get(), covered) > 0) {
            files.emplace_back(reinterpret_cast<const char*>(file));
        }
    }
    return files;
}

#undef SEEDREEL_FC

/// Finds the first installed font that draws any of the `missing` clusters, adds it to `fonts` and `files`,
/// and removes those clusters from `missing`. Returns false if there is no such font.
bool add_installed_font(Clusters& missing, Fonts& fonts, Words& files) {
    std::u32string characters;
    for (const std::u32string& cluster : missing) {
        std::ranges::remove_copy_if(cluster, std::back_inserter(characters), is_invisible);
    }
    for (const std::string& file : files_with_any_of(characters)) {
        constexpr std::size_t most_bytes = std::size_t{64} << 20U;
        Diagnostics unusable;
        if (!attempt(unusable, {}, [&] {
                fonts.push_back(std::make_shared<const Font>(start_of_file(file, most_bytes)));
            })) {
            continue;
        }
        const auto is_drawn = [&fonts](const std::u32string& cluster) {
            return (fonts.back()->has_color() || !is_color_emoji(cluster)) &&
                   missing_clusters(cluster, fonts).empty();
        };
        if (std::erase_if(missing, is_drawn) > 0) {
            files.push_back(file);
            return true;
        }
        fonts.pop_back();
    }
    return false;
}

std::string package_for(std::u32string_view cluster) {
    constexpr std::array cjk{HB_SCRIPT_HAN, HB_SCRIPT_HIRAGANA, HB_SCRIPT_KATAKANA, HB_SCRIPT_HANGUL,
                             HB_SCRIPT_BOPOMOFO};
    const char32_t first = cluster.front();
    const bool is_cjk_punctuation =
        (first >= 0x3000 && first <= 0x30ff) || (first >= 0xff00 && first <= 0xffef);
    if (is_cjk_punctuation ||
        std::ranges::count(cjk, hb_unicode_script(hb_unicode_funcs_get_default(), first)) > 0) {
        return "fonts-noto-cjk";
    }
    return is_color_emoji(cluster) ? "fonts-noto-color-emoji" : "fonts-noto-core";
}

} // namespace

FontSearch find_installed_fonts(std::string_view text, Fonts fonts) {
    std::u32string characters = to_utf32(text);
    std::ranges::replace_if(
        characters, [](char32_t each) { return is_line_end(each) || each == '\t'; }, U' ');
    Clusters missing = missing_clusters(characters, fonts);
    FontSearch search;
    try {
        while (!missing.empty() && add_installed_font(missing, fonts, search.files)) {
        }
    } catch (const MachineError&) {
        search.files.clear();
    }
    search.missing_package = missing.empty() ? "" : package_for(*missing.begin());
    return search;
}

} // namespace seedreel
