#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace seedreel {

using Words = std::vector<std::string>;

/// Returns the text in lower case. Only ASCII letters change, whatever the locale.
std::string lowered(std::string_view text);
std::string_view trimmed(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string replaced(std::string_view text, std::string_view from, std::string_view to);
std::string joined(const Words& words, std::string_view separator);
bool is_digits(std::string_view text);
/// Turns each "%20" or the like in a URI into its byte.
std::string percent_decoded(std::string_view text);
/// Reads up to eight bytes as a big-endian unsigned integer.
std::uint64_t big_endian(std::string_view bytes);

/// Returns the bytes as valid UTF-8, with U+FFFD in place of each invalid sequence.
std::string valid_utf8(std::string_view bytes);
/// Decodes UTF-8 to code points. Invalid sequences become U+FFFD.
std::u32string to_utf32(std::string_view text);
std::string to_utf8(std::u32string_view characters);

/// Splits UTF-8 text into pieces of up to `longest` bytes, without cutting through a character.
std::vector<std::string_view> utf8_pieces(std::string_view text, std::size_t longest);

/// Makes text safe to print on a terminal. Control characters, including line ends, and bytes that are not
/// UTF-8 are written as escapes such as \x1b.
std::string printable(std::string_view text);
/// Formats a user's text text for a message: in double quotes, on one line, and cut short if it is long.
std::string in_quotes(std::string_view text);
/// Quotes the text, if necessary, so that a shell reads it as one word.
std::string shell_word(std::string_view text);
/// Formats words as a list of alternatives for a message, such as `"a", "b" or "c"`.
std::string one_of(const Words& words);
/// Formats a length of time for a person to read: "0.4 s", "42 s", "3 min 05 s", "2 h 10 min".
std::string seconds_text(double seconds);
/// Formats a count with its noun in the singular or plural, such as "1 frame" or "2 frames".
std::string counted(std::size_t count, std::string_view noun);

/// Returns the candidate that `word` is most likely a misspelling of, or nothing if none is close.
std::optional<std::string> nearest_word(std::string_view word, const Words& candidates);
/// Returns an ending for an error message, such as `; did you mean "count"?`, if a candidate is close to
/// `word`. Returns `otherwise` if none is.
std::string suggestion(std::string_view word, const Words& candidates, const std::string& otherwise);

/// A regular expression, in ECMAScript's syntax. It keeps std::regex in one source file, because that takes
/// several seconds to compile wherever it is used. Give it only short texts: matching recurses for each
/// character.
class Pattern {
public:
    explicit Pattern(const char* expression);

    /// Matches the whole text. The result has the match and then each group, with an empty text for a group
    /// that took no part. It is empty if there is no match.
    [[nodiscard]] Words match(std::string_view text) const;
    [[nodiscard]] bool matches(std::string_view text) const { return !match(text).empty(); }

private:
    struct Compiled;
    std::shared_ptr<const Compiled> compiled_;
};

} // namespace seedreel
