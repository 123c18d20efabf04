#pragma once

// This file parses the tokens, numbers and declarations that CSS and SVG's attributes are written in.

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace seedreel::svg {

using Tokens = std::vector<std::string_view>;

/// Throws the InputError for a feature that a browser draws and this program cannot.
[[noreturn]] void refuse_feature(std::string_view feature);

/// Whether `word` is in a list of words with a space between each two.
bool is_among(std::string_view word, std::string_view list);

std::string without_comments(std::string_view css);

/// Returns the index of the first of `characters` that lies outside all brackets and strings, or
/// `text.size()` if there is none.
std::size_t find_unnested(std::string_view text, std::string_view characters);

/// Splits at each separator outside brackets and strings, and trims the parts.
Tokens split_unnested(std::string_view text, char separator);

/// Splits a CSS value at white space, and after each function. Each comma or slash is a separate token.
Tokens tokens_of(std::string_view value);

std::string_view unquoted(std::string_view text);

struct FunctionCall {
    /// The function's name in lower case. It is empty if the token is not a function call.
    std::string name;
    std::string_view arguments;
};

FunctionCall function_in(std::string_view token);

/// Takes a number off the start of `text`, if there is one.
std::optional<double> take_number(std::string_view& text);

/// Reads numbers with spaces or commas between them. Gives nothing if there is anything else.
std::optional<std::vector<double>> numbers_in(std::string_view text);

/// A function that returns the value of a number with a unit, or nothing if that unit is not allowed. A
/// keyword is passed as the unit of the number 1.
using UnitResolver = std::function<std::optional<double>(double number, const std::string& unit)>;

/// Evaluates a number with its unit, a keyword or a calc(). Gives nothing for invalid text, and refuses any
/// other function.
std::optional<double> evaluate(std::string_view token, const UnitResolver& resolve);

/// Converts an angle to degrees, or returns nothing if the unit is not an angle's. No unit means degrees.
std::optional<double> degrees_in(double number, const std::string& unit);

struct Declaration {
    /// The property's name. It is in lower case, unless it names a custom property such as "--Accent".
    std::string name;
    std::string value;
    bool is_important = false;
};

/// Reads "name: value; ..." from text without comments.
std::vector<Declaration> declarations_in(std::string_view block);

} // namespace seedreel::svg
