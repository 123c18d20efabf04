#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace seedreel {

enum class CaptionFormat : std::uint8_t { srt, webvtt, lrc };

struct CueText {
    /// The lines that a player shows, without blank ones.
    std::string text;
    /// Whether a WebVTT cue has a bare "<". A player takes that for the start of a tag, and hides what
    /// follows.
    bool has_bare_bracket = false;
    /// Whether version 1.1.0 showed other text for this cue.
    bool changed_since_1_1 = false;
};

/// Drops a cue's tags and style codes, and turns its character references into characters. In SRT and LRC, a
/// bracket that begins no tag, as in "<3", is text.
CueText without_markup(std::string_view cue, CaptionFormat format);

} // namespace seedreel
