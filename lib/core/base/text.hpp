#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace seedreel {

using Words = std::vector<std::string>;

/// ASCII only, whatever the locale.
std::string lowered(std::string_view text);
std::string_view trimmed(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string replaced(std::string_view text, std::string_view from, std::string_view to);
std::string joined(const Words& words, std::string_view separator);
bool is_digits(std::string_view text);
/// The number that up to eight bytes hold, with the highest first.
std::uint64_t big_endian(std::string_view bytes);

/// Any bytes as UTF-8, with U+FFFD for those that are not.
std::string valid_utf8(std::string_view bytes);
/// Between UTF-8 and whole characters. Bytes that are not UTF-8 become U+FFFD.
std::u32string to_utf32(std::string_view text);
std::string to_utf8(std::u32string_view characters);

/// UTF-8 in pieces of up to `longest` bytes, each of whole characters.
std::vector<std::string_view> utf8_pieces(std::string_view text, std::size_t longest);

/// Text that is safe on a terminal: control characters, line ends among them, are written as \x1b.
std::string printable(std::string_view text);
/// A user's text for a message: in double quotes, on one line, and cut short if it is long.
std::string in_quotes(std::string_view text);
/// One word for a POSIX shell.
std::string shell_word(std::string_view text);
/// `"a", "b" or "c"`.
std::string one_of(const Words& words);
/// A length of time for a person to read: "0.4 s", "42 s", "3 min 05 s", "2 h 10 min".
std::string seconds_text(double seconds);
/// "1 frame", "2 frames".
std::string counted(std::size_t count, std::string_view noun);

/// The candidate that `word` is most likely a misspelling of.
std::optional<std::string> nearest_word(std::string_view word, const Words& candidates);
/// `; did you mean "count"?`, or else `otherwise`.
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
