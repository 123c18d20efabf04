#pragma once

#include "core/base/error.hpp"
#include "core/base/fraction.hpp"

#include <string>
#include <vector>

namespace seedreel {

/// The time at which a cue's text is sung, from one character up to the next such mark.
struct WordTime {
    std::size_t character = 0;
    /// The seconds after the cue's start. They are negative for a line that began in an earlier cue.
    double delay = 0;
};

struct Cue {
    /// The cue shows from `start` up to `end`, which are in seconds.
    Fraction start;
    Fraction end;
    /// The cue's text, without any markup.
    std::string text;
    /// The number of the cue's first line in the caption file, counted from 1.
    std::size_t line = 0;
    /// The times of the words, in the order of the text. The first is for character 0.
    // NOLINTNEXTLINE(readability-redundant-member-init): may be left out of literals
    std::vector<WordTime> word_times = {};

    /// Returns, for each character of the text, whether it has been sung by a time.
    [[nodiscard]] std::vector<bool> sung_by(const Fraction& time) const;
};

/// Timed lines of text, from an SRT, WebVTT or LRC file.
class Captions {
public:
    static constexpr std::size_t most_bytes = std::size_t{16} << 20U;
    static constexpr std::size_t most_cues = 100'000;

    /// Parses a UTF-8 caption file in SRT, WebVTT or LRC, and adds `offset` seconds to its times. A bad cue
    /// is skipped or clamped, with a warning. Throws an InputError if the file has no usable cue. Messages
    /// give their place as `name` and a line number.
    Captions(std::string_view bytes, const std::string& name, const Fraction& offset = 0);
    /// Takes cues that are in order and do not overlap.
    explicit Captions(std::vector<Cue> cues) : cues_(std::move(cues)) {}

    [[nodiscard]] const Diagnostics& warnings() const { return warnings_; }
    /// Returns the cues in order of time. They never overlap: where the file's cues overlap, that span
    /// becomes one cue with the lines of all of them.
    [[nodiscard]] const std::vector<Cue>& cues() const { return cues_; }
    /// Returns the cue that shows at `time`, or null if there is none.
    [[nodiscard]] const Cue* at(const Fraction& time) const;

private:
    std::vector<Cue> cues_;
    Diagnostics warnings_;
};

/// Returns whether version 1.1.0 showed other words or times for this caption file. The answer is meaningless
/// for a file that 1.1.0 refused.
bool captions_changed_since_1_1(std::string_view bytes);

} // namespace seedreel
