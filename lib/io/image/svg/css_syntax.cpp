#include "io/image/svg/css_syntax.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numbers>

namespace seedreel::svg {
namespace {

constexpr std::string_view css_spaces = " \t\r\n\f";

std::string_view stripped(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(css_spaces), text.size()));
    return text.substr(0, text.find_last_not_of(css_spaces) + 1);
}

/// Returns the index of the quote that closes the string which opens at `start`, or `text.size()` if none
/// does.
std::size_t end_of_string(std::string_view text, std::size_t start) {
    std::size_t at = start + 1;
    while (at < text.size() && text[at] != text[start]) {
        at += text[at] == '\\' ? 2U : 1U;
    }
    return std::min(at, text.size());
}

/// Evaluates the inside of a calc().
std::optional<double> evaluate_sum(std::string_view text, const UnitResolver& resolve) {
    const std::string spaced = replaced(text, "*", " * ");
    const Tokens tokens = tokens_of(spaced);
    double sum = 0;
    std::optional<double> product = tokens.size() % 2 == 1 ? evaluate(tokens[0], resolve) : std::nullopt;
    for (std::size_t i = 1; product && i < tokens.size(); i += 2) {
        const auto operand = evaluate(tokens[i + 1], resolve);
        if (!operand || !is_among(tokens[i], "+ - * /")) {
            return std::nullopt;
        }
        if (is_among(tokens[i], "+ -")) {
            sum += *product;
            product = tokens[i] == "+" ? *operand : -*operand;
        } else {
            product = tokens[i] == "*" ? *product * *operand : *product / *operand;
        }
    }
    return product && std::isfinite(sum + *product) ? std::optional(sum + *product) : std::nullopt;
}

} // namespace

void refuse_feature(std::string_view feature) {
    throw InputError(
        fmt::format("this SVG uses {}, which cannot be drawn as a browser draws it; remove that, or "
                    "export the picture as a PNG",
                    printable(valid_utf8(feature.substr(0, 80)))));
}

bool is_among(std::string_view word, std::string_view list) {
    for (std::size_t at = 0; !word.empty() && (at = list.find(word, at)) != std::string_view::npos; ++at) {
        const std::size_t end = at + word.size();
        if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) {
            return word.find(' ') == std::string_view::npos;
        }
    }
    return false;
}

std::string without_comments(std::string_view css) {
    std::string plain;
    for (std::size_t at = 0; at < css.size();) {
        if (css.substr(at).starts_with("/*")) {
            at = std::min(css.find("*/", at + 2), css.size()) + 2;
            continue;
        }
        const std::size_t last = css[at] == '"' || css[at] == '\'' ? end_of_string(css, at) : at;
        plain += css.substr(at, last + 1 - at);
        at = last + 1;
    }
    return plain;
}

std::size_t find_unnested(std::string_view text, std::string_view characters) {
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char character = text[at];
        if (depth == 0 && characters.find(character) != std::string_view::npos) {
            return at;
        }
        if (character == '\\') {
            ++at;
        } else if (character == '"' || character == '\'') {
            at = end_of_string(text, at);
        } else if (character == '(' || character == '[' || character == '{') {
            // This limit bounds the recursion of every reader of nested values.
            if (constexpr int deepest = 32; ++depth > deepest) {
                throw InputError(
                    fmt::format("this SVG's CSS is past the limit of {} brackets deep", deepest));
            }
        } else if (character == ')' || character == ']' || character == '}') {
            depth = std::max(depth - 1, 0);
        }
    }
    return text.size();
}

Tokens split_unnested(std::string_view text, char separator) {
    Tokens parts;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t length = find_unnested(text.substr(start), {&separator, 1});
        parts.push_back(stripped(text.substr(start, length)));
        start += length + 1;
    }
    return parts;
}

Tokens tokens_of(std::string_view value) {
    Tokens tokens;
    for (value = stripped(value); !value.empty(); value = stripped(value.substr(tokens.back().size()))) {
        std::size_t end = find_unnested(value, " \t\r\n\f,/(");
        if (end < value.size() && value[end] == '(') {
            end += find_unnested(value.substr(end + 1), ")") + 2;
        }
        tokens.push_back(value.substr(0, std::max<std::size_t>(end, 1)));
    }
    return tokens;
}

std::string_view unquoted(std::string_view text) {
    text = stripped(text);
    const bool is_quoted = text.size() > 1 && (text[0] == '"' || text[0] == '\'') && text.back() == text[0];
    return is_quoted ? text.substr(1, text.size() - 2) : text;
}

FunctionCall function_in(std::string_view token) {
    const std::size_t open = token.find('(');
    if (open == std::string_view::npos || !token.ends_with(')')) {
        return {};
    }
    return {lowered(token.substr(0, open)), stripped(token.substr(open + 1, token.size() - open - 2))};
}

std::optional<double> take_number(std::string_view& text) {
    const auto after_sign = [&text](std::size_t at) {
        return at < text.size() && (text[at] == '+' || text[at] == '-') ? at + 1 : at;
    };
    const auto after_digits = [&text](std::size_t at) {
        return std::min(text.find_first_not_of("0123456789", at), text.size());
    };
    const std::size_t start = after_sign(0);
    std::size_t end = after_digits(start);
    if (end < text.size() && text[end] == '.' && after_digits(end + 1) > end + 1) {
        end = after_digits(end + 1);
    }
    if (end == start) {
        return std::nullopt;
    }
    if (const std::size_t exponent = after_sign(end + 1);
        end < text.size() && (text[end] == 'e' || text[end] == 'E') && after_digits(exponent) > exponent) {
        end = after_digits(exponent);
    }
    const double number = std::strtod(std::string(text.substr(0, end)).c_str(), nullptr);
    text.remove_prefix(end);
    // A browser holds numbers in single precision.
    constexpr double largest = 3e38;
    return std::clamp(number, -largest, largest);
}

std::optional<std::vector<double>> numbers_in(std::string_view text) {
    std::vector<double> numbers;
    for (text = stripped(text); !text.empty();) {
        const auto number = take_number(text);
        if (!number) {
            return std::nullopt;
        }
        numbers.push_back(*number);
        text = stripped(text);
        text = stripped(text.substr(text.starts_with(',') ? 1 : 0));
    }
    return numbers;
}

std::optional<double> evaluate(std::string_view token, const UnitResolver& resolve) {
    token = stripped(token);
    if (token.ends_with(')') && tokens_of(token).size() == 1) {
        const FunctionCall call = function_in(token);
        if (!call.name.empty() && call.name != "calc") {
            refuse_feature(call.name + "()");
        }
        return evaluate_sum(call.arguments, resolve);
    }
    if (token.empty()) {
        return std::nullopt;
    }
    const double number = take_number(token).value_or(1);
    return resolve(number, lowered(token));
}

std::optional<double> degrees_in(double number, const std::string& unit) {
    if (unit.empty() || unit == "deg") {
        return number;
    }
    if (unit == "rad") {
        return number * 180 / std::numbers::pi;
    }
    return is_among(unit, "turn grad") ? std::optional(number * (unit == "turn" ? 360 : 0.9)) : std::nullopt;
}

std::vector<Declaration> declarations_in(std::string_view block) {
    std::vector<Declaration> declarations;
    for (const std::string_view text : split_unnested(block, ';')) {
        const std::size_t colon = text.find(':');
        if (colon == std::string_view::npos) {
            continue;
        }
        const std::string_view name = stripped(text.substr(0, colon));
        const std::string_view value = text.substr(colon + 1);
        const std::size_t mark = find_unnested(value, "!");
        const bool is_important = mark < value.size();
        if (!is_important || lowered(stripped(value.substr(mark + 1))) == "important") {
            declarations.push_back({name.starts_with("--") ? std::string(name) : lowered(name),
                                    std::string(stripped(value.substr(0, mark))), is_important});
        }
    }
    return declarations;
}

} // namespace seedreel::svg
