#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace seedreel {

enum class CaptionFormat : std::uint8_t { srt, webvtt, lrc };

/// A timestamp within a cue, such as karaoke files put before each word.
struct InnerTimestamp {
    /// How many characters of the shown text come before it, not counting white space.
    std::size_t letters_before = 0;
    std::string time;
};

struct CueText {
    /// The cue's text as a player shows it, without markup or blank lines.
    std::string text;
    std::vector<InnerTimestamp> timestamps;
    /// Whether a WebVTT cue has a bare "<". A player takes that for the start of a tag, and hides what
    /// follows.
    bool has_bare_bracket = false;
    /// Whether version 1.1.0 showed other text for this cue.
    bool changed_since_1_1 = false;
};

/// Returns whether a byte of UTF-8 begins a character other than a space or a line end.
inline bool begins_letter(char byte) {
    return byte != ' ' && byte != '\t' && byte != '\n' && (static_cast<unsigned char>(byte) & 0xc0U) != 0x80;
}

/// Removes a cue's tags and style codes, and decodes its character references, such as "&amp;". In SRT and
/// LRC, a "<" that begins no tag, as in "<3", is kept as text.
CueText without_markup(std::string_view cue, CaptionFormat format);

} // namespace seedreel
