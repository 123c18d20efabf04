#include "core/base/text.hpp"

#include "core/base/math.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <regex>
#include <utf8.h>

namespace seedreel {
namespace {

/// Returns the edit distance between two words, where swapping two adjacent letters counts as one edit.
std::size_t edit_distance(const std::string& a, const std::string& b) {
    std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
    for (std::size_t i = 0; i <= a.size(); ++i) {
        for (std::size_t j = 0; j <= b.size(); ++j) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1,
                                   cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost.back().back();
}

} // namespace

std::string lowered(std::string_view text) {
    std::string result(text);
    for (char& c : result) {
        if (c >= 'A' && c <= 'Z') {
            c = static_cast<char>(c - 'A' + 'a');
        }
    }
    return result;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const std::size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) {
        return {};
    }
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
        parts.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    parts.push_back(text);
    return parts;
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    for (std::size_t at = 0; (at = text.find(from)) != std::string_view::npos;) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return result.append(text);
}

std::string joined(const Words& words, std::string_view separator) {
    std::string result;
    for (const std::string& word : words) {
        result.append(&word == words.data() ? "" : separator).append(word);
    }
    return result;
}

bool is_digits(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::string percent_decoded(std::string_view text) {
    std::string plain;
    for (std::size_t at = 0; at < text.size(); ++at) {
        unsigned char byte = 0;
        const bool is_escape =
            text[at] == '%' && at + 2 < text.size() &&
            std::from_chars(&text[at + 1], &text[at + 2] + 1, byte, 16).ptr == &text[at + 2] + 1;
        plain += is_escape ? static_cast<char>(byte) : text[at];
        at += is_escape ? 2 : 0;
    }
    return plain;
}

std::uint64_t big_endian(std::string_view bytes) {
    std::uint64_t number = 0;
    for (const char byte : bytes) {
        number = number << 8U | static_cast<unsigned char>(byte);
    }
    return number;
}

std::string valid_utf8(std::string_view bytes) {
    std::string text;
    utf8::replace_invalid(bytes.begin(), bytes.end(), std::back_inserter(text));
    return text;
}

std::u32string to_utf32(std::string_view text) {
    const std::string valid = valid_utf8(text);
    std::u32string characters;
    utf8::utf8to32(valid.begin(), valid.end(), std::back_inserter(characters));
    return characters;
}

std::string to_utf8(std::u32string_view characters) {
    std::string text;
    utf8::utf32to8(characters.begin(), characters.end(), std::back_inserter(text));
    return text;
}

std::vector<std::string_view> utf8_pieces(std::string_view text, std::size_t longest) {
    const auto is_inside_character = [&text](std::size_t at) {
        return at < text.size() && (static_cast<unsigned char>(text[at]) & 0xc0U) == 0x80;
    };
    std::vector<std::string_view> pieces;
    while (!text.empty()) {
        std::size_t length = std::min(longest, text.size());
        while (length > 1 && is_inside_character(length)) {
            --length;
        }
        pieces.push_back(text.substr(0, length));
        text.remove_prefix(length);
    }
    return pieces;
}

std::string printable(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const auto valid =
            static_cast<std::size_t>(utf8::find_invalid(text.begin(), text.end()) - text.begin());
        const auto escape = [&result](char byte) {
            result += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
        };
        for (const char* next = text.data(); next != text.data() + valid;) {
            const char* first = next;
            const auto code = utf8::unchecked::next(next);
            if (code < 0x20 || (code >= 0x7f && code < 0xa0)) {
                std::for_each(first, next, escape);
            } else {
                result.append(first, next);
            }
        }
        if (valid < text.size()) {
            escape(text[valid]);
        }
        text.remove_prefix(std::min(valid + 1, text.size()));
    }
    return result;
}

std::string in_quotes(std::string_view text) {
    constexpr std::size_t longest = 200;
    if (text.size() <= longest) {
        return fmt::format("\"{}\"", printable(text));
    }
    text = text.substr(0, longest);
    return fmt::format("\"{}...\"", printable({text.begin(), utf8::find_invalid(text.begin(), text.end())}));
}

std::string shell_word(std::string_view text) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyz0123456789_-+=.,:/@%";
    if (!text.empty() && lowered(text).find_first_not_of(plain) == std::string::npos) {
        return std::string(text);
    }
    if (printable(text) != text) {
        return fmt::format("$'{}'", printable(replaced(replaced(text, "\\", "\\\\"), "'", "\\'")));
    }
    return fmt::format("'{}'", replaced(text, "'", R"('\'')"));
}

std::string one_of(const Words& words) {
    std::string result;
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (i > 0) {
            result += i + 1 == words.size() ? " or " : ", ";
        }
        result += in_quotes(words[i]);
    }
    return result;
}

std::string seconds_text(double seconds) {
    const std::int64_t whole = floor_to_long(seconds + 0.5);
    if (whole < 60) {
        return fmt::format("{:.{}f} s", seconds, whole < 10 ? 1 : 0);
    }
    return whole < 3600 ? fmt::format("{} min {:02} s", whole / 60, whole % 60)
                        : fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::optional<std::string> nearest_word(std::string_view word, const Words& candidates) {
    constexpr std::size_t longest = 64;
    std::optional<std::string> nearest;
    if (word.size() > longest) {
        return nearest;
    }
    std::size_t least = std::max<std::size_t>(word.size() / 3, 1) + 1;
    for (const std::string& candidate : candidates) {
        const std::size_t distance = edit_distance(lowered(word), lowered(candidate));
        if (distance < least) {
            least = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

std::string suggestion(std::string_view word, const Words& candidates, const std::string& otherwise) {
    const auto nearest = nearest_word(word, candidates);
    return nearest ? fmt::format("; did you mean {}?", in_quotes(*nearest)) : otherwise;
}

struct Pattern::Compiled {
    std::regex regex;
};

Pattern::Pattern(const char* expression)
    : compiled_(std::make_shared<const Compiled>(Compiled{std::regex(expression)})) {}

Words Pattern::match(std::string_view text) const {
    std::match_results<std::string_view::const_iterator> groups;
    std::regex_match(text.begin(), text.end(), groups, compiled_->regex);
    return {groups.begin(), groups.end()};
}

} // namespace seedreel
