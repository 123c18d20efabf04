#include "text/installed_fonts.hpp"

#include "base/error.hpp"
#include "system/file.hpp"
#include "system/library.hpp"
#include "text/characters.hpp"
#include "text/font_choice.hpp"

#include <fontconfig/fontconfig.h>
#include <hb.h>

#include <algorithm>

namespace seedreel {
namespace {

using Clusters = std::set<std::u32string>;

// NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is a function's
#define SEEDREEL_FC(name) fontconfig.get<decltype(name)>(#name)

/// The installed font files that have any of the characters. Those that have most come first, and among
/// equals the one that the machine prefers for sans-serif text. Throws a MachineError without fontconfig.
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

/// Adds the first installed font that draws any of the missing clusters, and takes those clusters out.
/// Returns false if there is no such font.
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
