#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace seedreel {

enum class CaptionFormat : std::uint8_t { srt, webvtt, lrc };

struct CueText {
    /// The cue's text as a player shows it, without markup or blank lines.
    std::string text;
    /// Whether a WebVTT cue has a bare "<". A player takes that for the start of a tag, and hides what
    /// follows.
    bool has_bare_bracket = false;
    /// Whether version 1.1.0 showed other text for this cue.
    bool changed_since_1_1 = false;
};

/// Removes a cue's tags and style codes, and decodes its character references, such as "&amp;". In SRT and
/// LRC, a "<" that begins no tag, as in "<3", is kept as text.
CueText without_markup(std::string_view cue, CaptionFormat format);

} // namespace seedreel
