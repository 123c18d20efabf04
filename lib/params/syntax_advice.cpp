#include "params/syntax_advice.hpp"

#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace seedreel {
namespace {

bool holds(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// "key: value" or "key:".
bool looks_like_yaml(std::string_view line) {
    const std::size_t colon = line.find(':');
    return colon != std::string_view::npos && colon > 0 && !holds(line.substr(0, colon), "=") &&
           !line.starts_with('[');
}

std::optional<std::string> value_advice(std::string_view key, std::string_view value) {
    const std::string_view first_word = value.substr(0, value.find_first_of(" \t"));
    if (value.starts_with('#') && first_word.size() > 1) {
        return fmt::format("a colour needs quotes, since # starts a comment: {} = {}", key,
                           in_quotes(first_word));
    }
    if (value.starts_with('[') && (holds(value, "[#") || holds(value, ", #"))) {
        return R"(colours need quotes, since # starts a comment: ["#ff0000", "#00ff00"])";
    }
    value = trimmed(value.substr(0, value.find('#')));
    if (value.empty()) {
        return fmt::format("{} has no value", key);
    }
    if (value.find_first_of("\"'[]{}") != std::string_view::npos) {
        return std::nullopt;
    }
    const auto parts = split(value, ',');
    if (parts.size() == 2 && is_digits(parts[0]) && is_digits(parts[1])) {
        return fmt::format("write a decimal point, not a comma, and no thousands separator: {} = {}.{}", key,
                           parts[0], parts[1]);
    }
    if (lowered(value) == "true" || lowered(value) == "false") {
        return fmt::format("write it in lower case: {} = {}", key, lowered(value));
    }
    if (is_digits(value)) {
        return value.starts_with('0') ? "a number cannot start with 0; remove the leading zeros"
                                      : "this number is too large; the most is 9223372036854775807";
    }
    return fmt::format("this value needs quotes: {} = {}", key, in_quotes(value));
}

/// The position just past the string that starts at `at`.
std::size_t end_of_string(std::string_view text, std::size_t at) {
    const char quote = text[at];
    const bool multiline = text.substr(at, 3) == std::string(3, quote);
    const std::string closer(multiline ? 3 : 1, quote);
    for (at += closer.size(); at < text.size(); ++at) {
        if (text.substr(at, closer.size()) == closer) {
            // A long string may end in quotes of its own.
            return multiline ? std::min(text.find_first_not_of(quote, at), text.size()) : at + 1;
        }
        if (text[at] == '\n' && !multiline) {
            return at;
        }
        at += text[at] == '\\' && quote == '"' ? 1U : 0U;
    }
    return text.size();
}

} // namespace

std::optional<std::string> foreign_format_advice(std::string_view text) {
    constexpr std::string_view mend = R"(; write TOML, with lines such as kind = "worms")";
    for (std::string_view line : split(text, '\n')) {
        line = trimmed(line);
        if (line.empty() || line.starts_with('#')) {
            continue;
        }
        if (line.starts_with('{') || line.starts_with("[{") || line == "[") {
            return fmt::format("this looks like JSON{}", mend);
        }
        if (line.starts_with('<')) {
            return fmt::format("this looks like XML or HTML{}", mend);
        }
        if (line == "---" || looks_like_yaml(line)) {
            return fmt::format("this looks like YAML{}", mend);
        }
        break;
    }
    return std::nullopt;
}

std::optional<std::string> line_advice(std::string_view line) {
    constexpr std::size_t longest = 1000;
    line = trimmed(line.substr(0, longest));
    const std::string_view code = line.substr(0, line.find(" # "));
    for (const std::string_view curly : {"\u201c", "\u201d", "\u2018", "\u2019", "\u201e"}) {
        if (holds(code, curly)) {
            return R"(curly quotes are not TOML; use straight ones (") and a plain-text editor)";
        }
    }
    if (holds(code, "\u00a0") || holds(code, "\u202f") || holds(code, "\u200b")) {
        return "this line holds a no-break or invisible space; retype it with plain spaces";
    }
    if (line.starts_with("```")) {
        return "this is Markdown's code fence, not part of the file; remove the line";
    }
    if (line.starts_with("//") || line.starts_with(';')) {
        return "a comment starts with #";
    }
    if (looks_like_yaml(line)) {
        return "write = between a key and its value, not :";
    }
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos) {
        return std::nullopt;
    }
    return value_advice(trimmed(line.substr(0, equals)), trimmed(line.substr(equals + 1)));
}

std::size_t line_nested_past(std::string_view text, int limit) {
    int brackets = 0;
    int dots = 0;
    for (std::size_t at = 0; at < text.size();) {
        const char c = text[at];
        if (c == '"' || c == '\'') {
            at = end_of_string(text, at);
            continue;
        }
        if (c == '#') {
            at = text.find('\n', at);
            continue;
        }
        brackets += c == '[' || c == '{' ? 1 : 0;
        brackets -= (c == ']' || c == '}') && brackets > 0 ? 1 : 0;
        dots = c == '\n' || c == '=' || c == ',' ? 0 : dots + (c == '.' ? 1 : 0);
        if (brackets > limit || dots >= limit) {
            return static_cast<std::size_t>(std::ranges::count(text.substr(0, at), '\n')) + 1;
        }
        ++at;
    }
    return 0;
}

} // namespace seedreel
