#pragma once

// The pieces that CSS and the attributes of SVG are written in.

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

/// The position of the first of `characters` that lies outside all brackets and strings, or else the size.
std::size_t find_unnested(std::string_view text, std::string_view characters);

/// Splits at each separator outside brackets and strings, and trims the parts.
Tokens split_unnested(std::string_view text, char separator);

/// Splits a value at white space, and after each function. A comma or a slash is a token of its own.
Tokens tokens_of(std::string_view value);

std::string_view unquoted(std::string_view text);

struct FunctionCall {
    /// In lower case. It is empty if the token is no function.
    std::string name;
    std::string_view arguments;
};

FunctionCall function_in(std::string_view token);

/// Takes a number off the start of `text`, if there is one.
std::optional<double> take_number(std::string_view& text);

/// Reads numbers with spaces or commas between them. Gives nothing if there is anything else.
std::optional<std::vector<double>> numbers_in(std::string_view text);

/// Gives the value of a number with a unit, or of 1 with a keyword; or nothing if that is not allowed.
using UnitResolver = std::function<std::optional<double>(double number, const std::string& unit)>;

/// Evaluates a number with its unit, a keyword or a calc(). Gives nothing for invalid text, and refuses any
/// other function.
std::optional<double> evaluate(std::string_view token, const UnitResolver& resolve);

/// The degrees in an angle. A plain number is in degrees.
std::optional<double> degrees_in(double number, const std::string& unit);

struct Declaration {
    /// In lower case, except for a custom property.
    std::string name;
    std::string value;
    bool is_important = false;
};

/// Reads "name: value; ..." from text without comments.
std::vector<Declaration> declarations_in(std::string_view block);

} // namespace seedreel::svg
