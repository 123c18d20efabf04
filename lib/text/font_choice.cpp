#include "text/font_choice.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "text/characters.hpp"

#include <fmt/format.h>
#include <hb.h>

#include <algorithm>

namespace seedreel {
namespace {

template <class Suits> const Font* first_font(const Fonts& fonts, Suits suits) {
    const auto found = std::ranges::find_if(fonts, [&](const auto& font) { return suits(*font); });
    return found != fonts.end() ? found->get() : nullptr;
}

const Font* first_with(char32_t character, const Fonts& fonts) {
    // A font of emoji has digits and a space too, which are meant only for its own sequences.
    const Font* best = first_font(fonts, [character](const Font& font) {
        return (font.has_outlines() || character > 0xff) && font.has(character);
    });
    return best != nullptr ? best
                           : first_font(fonts, [character](const Font& font) { return font.has(character); });
}

/// Word processors write these dashes, and few fonts have them.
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
        throw InputError(
            fmt::format("no one font can draw all of {}; add a file that can to the list in `font`",
                        in_quotes(to_utf8(cluster))));
    }
    const std::string named = fmt::format("{} (U+{:04X})", in_quotes(to_utf8({&*missing, 1})),
                                          static_cast<std::uint32_t>(*missing));
    const bool is_listed =
        first_font(fonts, [&](const Font& font) { return font.lists(*missing); }) != nullptr;
    throw InputError(fmt::format(
        "the font has {}; {}",
        is_listed ? named + " only in a form of colour that cannot be drawn" : "no glyph for " + named,
        is_emoji(*missing) && std::ranges::none_of(fonts, &Font::has_color)
            ? R"(for emoji, install fonts-noto-color-emoji and write font = ["default", "/usr/share/fonts/truetype/noto/NotoColorEmoji.ttf"])"
            : "add a file that has it to the list in `font`, such as DejaVuSans.ttf for notes and other "
              "signs"));
}

/// Whether a cluster is an emoji by its selector, its skin tone or its joiner, even where a plain font has
/// its first character.
bool asks_for_color(std::u32string_view cluster) {
    return cluster.size() > 1 && cluster.find(U'\ufe0e') == std::u32string_view::npos &&
           (is_emoji(cluster.front()) || cluster.find(U'\ufe0f') != std::u32string_view::npos);
}

/// Each character alone takes the first font that has it. An accent, and what no font has, stays in the font
/// before it, where HarfBuzz may still make it of other glyphs.
std::vector<const Font*> fonts_by_character(std::u32string& text, const Fonts& fonts) {
    std::vector<const Font*> chosen;
    const Font* font = fonts.front().get();
    for (char32_t& character : text) {
        if (first_with(character, fonts) == nullptr && !font->can_draw({&character, 1})) {
            character = plainer_dash(character);
        }
        const Font* own = first_with(character, fonts);
        const bool is_accent =
            hb_unicode_script(hb_unicode_funcs_get_default(), character) == HB_SCRIPT_INHERITED;
        font = chosen.emplace_back(own != nullptr && !is_accent ? own : font);
    }
    return chosen;
}

} // namespace

std::vector<const Font*> choose_fonts(std::u32string& text, const Fonts& fonts) {
    std::vector<const Font*> chosen = fonts_by_character(text, fonts);
    for (std::size_t start = 0, end = 1; start < text.size(); start = end++) {
        while (end < text.size() && continues_cluster(text[end - 1], text[end])) {
            ++end;
        }
        const std::u32string_view cluster = std::u32string_view(text).substr(start, end - start);
        const auto can_draw = [cluster](const Font& font) { return font.can_draw(cluster); };
        const std::span own = std::span(chosen).subspan(start, cluster.size());
        const Font* font = first_font(fonts, [&](const Font& each) {
            return each.has_color() && asks_for_color(cluster) && can_draw(each);
        });
        if (font == nullptr) {
            font = can_draw(*own.front()) ? own.front() : first_font(fonts, can_draw);
        }
        if (font != nullptr) {
            std::ranges::fill(own, font);
            continue;
        }
        // Its parts may still be drawn side by side, each from its own font.
        for (std::size_t i = 0; i < cluster.size(); ++i) {
            if (!own[i]->can_draw(cluster.substr(i, 1)) ||
                std::ranges::count(own, own[i]) == std::ssize(own)) {
                refuse_cluster(cluster, fonts);
            }
        }
    }
    return chosen;
}

} // namespace seedreel
