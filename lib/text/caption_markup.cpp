#include "text/caption_markup.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <charconv>
#include <map>

namespace seedreel {
namespace {

/// A piece of markup: how many bytes it takes, and what it stands for. No bytes means that there is none.
struct Markup {
    std::size_t length = 0;
    std::string text = {}; // NOLINT(readability-redundant-member-init): may be left out of literals
};

Markup tag_at(std::string_view rest) {
    static const Words names{"b",    "i",    "u",    "s",  "c",  "v",  "em", "strong", "font",
                             "span", "lang", "ruby", "rt", "rp", "br", "p",  "sub",    "sup"};
    const std::size_t end = rest.find_first_of("<>", 1);
    if (end == std::string_view::npos || rest[end] != '>') {
        return {};
    }
    const bool closes = rest[1] == '/';
    const std::string_view inside = rest.substr(closes ? 2 : 1, end - (closes ? 2 : 1));
    const std::string name = lowered(inside.substr(0, inside.find_first_of(" \t./")));
    // The reading above a ruby's base is left out with its tags.
    if (const std::size_t after = rest.find("</" + name + '>');
        !closes && (name == "rt" || name == "rp") && after != std::string_view::npos) {
        return {after + name.size() + 3};
    }
    // Karaoke has a time before each word.
    const bool is_time = inside.find(':') != std::string_view::npos &&
                         inside.find_first_not_of("0123456789:.") == std::string_view::npos;
    return is_time || std::ranges::count(names, name) > 0 ? Markup{end + 1, name == "br" ? "\n" : ""}
                                                          : Markup();
}

Markup entity_at(std::string_view rest) {
    static const std::map<std::string_view, char32_t> named{
        {"amp", '&'},      {"lt", '<'},       {"gt", '>'},       {"quot", '"'},      {"apos", '\''},
        {"nbsp", 0xa0},    {"lrm", 0x200e},   {"rlm", 0x200f},   {"hellip", 0x2026}, {"ndash", 0x2013},
        {"mdash", 0x2014}, {"lsquo", 0x2018}, {"rsquo", 0x2019}, {"ldquo", 0x201c},  {"rdquo", 0x201d}};
    const std::size_t end = rest.substr(0, 12).find(';');
    const std::string_view name = end != std::string_view::npos ? rest.substr(1, end - 1) : "";
    std::uint32_t code = named.contains(name) ? named.at(name) : 0;
    if (name.size() > 1 && name.front() == '#') {
        const bool is_hex = name[1] == 'x' || name[1] == 'X';
        std::from_chars(name.begin() + (is_hex ? 2 : 1), name.end(), code, is_hex ? 16 : 10);
    }
    const auto character = static_cast<char32_t>(code);
    const bool is_character = code >= ' ' && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
    return is_character ? Markup{end + 1, to_utf8({&character, 1})} : Markup();
}

Markup markup_at(std::string_view rest) {
    // SRT files often keep the codes of the formats that they were converted from.
    const bool is_code =
        rest.starts_with("{\\") || (rest.size() > 3 && rest[0] == '{' && rest[2] == ':' &&
                                    std::string_view("yYcCfFsS").find(rest[1]) != std::string_view::npos);
    if (const std::size_t end = is_code ? rest.find('}') : std::string_view::npos;
        end != std::string_view::npos) {
        return {end + 1};
    }
    if (rest.starts_with("\\N") || rest.starts_with("\\h")) {
        return {2, rest[1] == 'N' ? "\n" : " "};
    }
    if (rest.front() == '<') {
        return tag_at(rest);
    }
    return rest.front() == '&' ? entity_at(rest) : Markup();
}

} // namespace

std::string without_markup(std::string_view line) {
    std::string plain;
    while (!line.empty()) {
        const Markup markup = markup_at(line);
        const std::string text = markup.length > 0 ? markup.text : std::string(1, line.front());
        // Where a tag stood between two spaces, one is enough.
        plain += text == " " && plain.ends_with(' ') ? "" : text;
        line.remove_prefix(std::max<std::size_t>(markup.length, 1));
    }
    return std::string(trimmed(plain));
}

} // namespace seedreel
