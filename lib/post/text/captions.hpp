#pragma once

#include "core/base/error.hpp"
#include "core/base/fraction.hpp"

#include <string>
#include <vector>

namespace seedreel {

struct Cue {
    /// In seconds.
    Fraction start;
    Fraction end;
    /// Without any markup.
    std::string text;
    /// The number of its first line in the file.
    std::size_t line = 0;
};

/// Timed lines of text, from an SRT, WebVTT or LRC file.
class Captions {
public:
    static constexpr std::size_t most_bytes = std::size_t{16} << 20U;
    static constexpr std::size_t most_cues = 100'000;

    /// Reads UTF-8 text in any of the formats, and adds `offset` to its times. A bad cue is skipped or
    /// clamped, with a warning. A file with no usable cue is an InputError. Messages are placed at `name` and
    /// a line.
    Captions(std::string_view bytes, const std::string& name, const Fraction& offset = 0);

    [[nodiscard]] const Diagnostics& warnings() const { return warnings_; }
    /// In order of time. None overlaps another: where the file's do, these have the lines of both.
    [[nodiscard]] const std::vector<Cue>& cues() const { return cues_; }
    /// Null between cues.
    [[nodiscard]] const Cue* at(const Fraction& time) const;

private:
    std::vector<Cue> cues_;
    Diagnostics warnings_;
};

/// Whether version 1.1.0 showed other words or times for this caption file. The answer means nothing for a
/// file that 1.1.0 refused.
bool captions_changed_since_1_1(std::string_view bytes);

} // namespace seedreel
