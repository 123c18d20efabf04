#pragma once

#include "base/fraction.hpp"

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

    /// The format is known by the text, which is UTF-8. Throws one InputError with all that is wrong, each at
    /// `name` and its line.
    Captions(std::string_view bytes, const std::string& name);

    /// In order of time. None overlaps another: where the file's do, these have the lines of both.
    [[nodiscard]] const std::vector<Cue>& cues() const { return cues_; }
    /// Null between cues.
    [[nodiscard]] const Cue* at(const Fraction& time) const;

private:
    std::vector<Cue> cues_;
};

} // namespace seedreel
