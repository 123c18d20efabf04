#include "post/text/captions.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "post/text/caption_markup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>
#include <set>

namespace seedreel {
namespace {

constexpr std::size_t longest_caption_line = 4096;
constexpr std::int64_t end_of_all_captions = std::int64_t{100} * 3600;

void shift_cues(std::vector<Cue>& cues, const Fraction& offset) {
    for (Cue& cue : cues) {
        cue.start = cue.start + offset;
        cue.end = cue.end + offset;
    }
}

/// Returns times that give each word of a cue an equal share of it.
std::vector<WordTime> evenly_spread_words(const Cue& cue) {
    const std::u32string text = to_utf32(cue.text);
    std::vector<WordTime> times;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (i == 0 || (text[i] > ' ' && text[i - 1] <= ' ')) {
            times.push_back({i, static_cast<double>(times.size())});
        }
    }
    // The last line of an LRC file has no end, so its words come at a usual pace.
    constexpr double usual_seconds = 0.5;
    const double each = cue.end >= end_of_all_captions / 2
                            ? usual_seconds
                            : (cue.end - cue.start).real() / static_cast<double>(times.size());
    std::ranges::for_each(times, [each](WordTime& time) { time.delay *= each; });
    return times;
}

/// Returns the index of the character that follows `letters` characters other than white space.
std::size_t character_after(const std::u32string& text, std::size_t letters) {
    const auto is_next = [&letters](char32_t character) {
        return (character > 127 || begins_letter(static_cast<char>(character))) && letters-- == 0;
    };
    return static_cast<std::size_t>(std::ranges::find_if(text, is_next) - text.begin());
}

/// Adds a cue's text below that of `part`, which shows it during a part of its time.
void add_lines(const Cue& cue, Cue& part) {
    part.text += part.text.empty() ? "" : "\n";
    const std::size_t before = to_utf32(part.text).size();
    for (const auto& [character, delay] : cue.word_times) {
        part.word_times.push_back({before + character, delay - (part.start - cue.start).real()});
    }
    part.text += cue.text;
    part.end = std::min(part.end, cue.end);
    part.line = cue.line;
}

class CueReader {
public:
    CueReader(std::string_view bytes, std::string name) : name_(std::move(name)) {
        // Byte order marks are removed everywhere, because concatenated files have one in the middle.
        text_ =
            replaced(replaced(replaced(replaced(bytes, "\xef\xbb\xbf", ""), "\r\r\n", "\n"), "\r\n", "\n"),
                     "\r", "\n");
        text_.erase(text_.find_last_not_of(std::string_view("\0\x1a", 2)) + 1);
        untrimmed_lines_ = split(text_, '\n');
        for (const std::string_view line : untrimmed_lines_) {
            lines_.push_back(trimmed(line));
            if (valid_utf8(line) != line || line.find('\0') != std::string_view::npos) {
                throw InputError(place_of(lines_.size() - 1),
                                 "this is not UTF-8; save the captions as UTF-8, or give the layer their "
                                 R"(encoding, as in encoding = "windows-1252" or encoding = "utf-16")");
            }
            if (line.size() > 8 * longest_caption_line) {
                throw InputError(place_of(lines_.size() - 1), "this line is too long for a caption");
            }
        }
        has_long_fractions_ = std::ranges::any_of(lines_, has_long_fraction);
    }

    std::vector<Cue> read() {
        const CaptionFormat format = detect_format();
        format == CaptionFormat::lrc ? read_lyrics() : read_subtitles(format == CaptionFormat::webvtt);
        std::erase_if(cues_, [](const Cue& cue) { return cue.end <= cue.start; });
        for (Cue& cue : cues_) {
            if (cue.text.size() > 8 * longest_caption_line) {
                throw InputError(place_of(cue.line - 1), "this cue is too long for a caption");
            }
            CueText shown = without_markup(cue.text, format);
            if (shown.has_bare_bracket) {
                warn(cue.line - 1, R"(in WebVTT, "<" starts a tag and hides the text after it; write &lt;)");
            }
            changed_since_1_1_ = changed_since_1_1_ || shown.changed_since_1_1;
            cue.text = std::move(shown.text);
            cue.word_times =
                shown.timestamps.empty() ? evenly_spread_words(cue) : word_times_of(cue, shown.timestamps);
        }
        std::erase_if(cues_, [](const Cue& cue) { return cue.text.empty(); });
        if (cues_.empty()) {
            warnings_.resize(std::min<std::size_t>(warnings_.size(), 1));
            warnings_.push_back(
                {name_, "this file has no cue with any text; captions must be SRT, WebVTT or LRC"});
            throw InputError(warnings_);
        }
        return std::move(cues_);
    }

    [[nodiscard]] const Diagnostics& warnings() const { return warnings_; }
    [[nodiscard]] bool changed_since_1_1() const { return changed_since_1_1_; }

private:
    /// What a line of text in a subtitle file belongs to.
    enum class Block : std::uint8_t { none, cue, skipped };

    [[nodiscard]] std::string place_of(std::size_t index) const {
        return fmt::format("{}:{}", name_, index + 1);
    }

    void warn(std::size_t index, std::string message) {
        if (constexpr std::size_t most = 20; warnings_.size() < most) {
            warnings_.push_back({place_of(index), std::move(message)});
        } else if (warnings_.size() == most) {
            warnings_.push_back({place_of(index), "this line is wrong too; later ones are not listed"});
        }
    }

    std::vector<WordTime> word_times_of(const Cue& cue, std::span<const InnerTimestamp> timestamps) {
        // Version 1.1.0 ignored these times, so how they are written changes nothing that it showed.
        const bool had_changed = changed_since_1_1_;
        const std::u32string text = to_utf32(cue.text);
        std::vector<WordTime> times(1);
        for (const auto& [letters_before, written] : timestamps) {
            if (const auto time = lyric_time('[' + written + ']')) {
                times.push_back(
                    {character_after(text, letters_before), (*time - written_starts_.at(cue.line)).real()});
            }
        }
        changed_since_1_1_ = had_changed;
        return times;
    }

    void add(Cue cue) {
        written_starts_.try_emplace(cue.line, cue.start);
        if (cues_.size() == Captions::most_cues) {
            throw InputError(place_of(cue.line - 1),
                             fmt::format("the cues are past the limit of {}", Captions::most_cues));
        }
        if (cue.start < 0) {
            warn(cue.line - 1, cue.end > 0 ? "this cue begins before 0, and is shown from 0"
                                           : "this cue lies before 0, and is skipped");
            cue.start = 0;
            changed_since_1_1_ = true;
        }
        cues_.push_back(std::move(cue));
    }

    /// Returns whether a line has a time with more than three decimals that are a true fraction. Decimals
    /// that begin with 1 do not count, since they may be 1000 or more milliseconds that a writer failed to
    /// carry into the seconds.
    static bool has_long_fraction(std::string_view line) {
        static const Pattern form(R"([\s\S]*:\d\d[,.][02-9]\d{3}[\s\S]*)");
        const std::string_view head = line.substr(0, 48);
        return head.find(':') != std::string_view::npos && form.matches(head);
    }

    /// Parses a time such as "1:02:03,450" into seconds, or returns no value. The time may have a minus sign
    /// or a decimal point, and may lack the hours or the fraction. It may also have 60 seconds or 1000
    /// milliseconds, because some writers round up and forget to carry.
    std::optional<Fraction> cue_time(std::string_view text) {
        static const Pattern form(R"((-)?(?:(\d{1,3}):)?(\d{1,4}):(\d{1,2})(?:[,.:](\d{1,6}))?)");
        const Words parts = text.size() <= 24 ? form.match(text) : Words();
        if (parts.empty()) {
            return std::nullopt;
        }
        const auto number = [&parts](std::size_t index) {
            return !parts[index].empty() ? std::stoll(parts[index]) : 0;
        };
        const bool carries = parts[5].length() == 4 && !has_long_fractions_;
        changed_since_1_1_ = changed_since_1_1_ || carries;
        const Fraction fraction = carries
                                      ? Fraction(number(5), 1000)
                                      : Fraction(std::stoll((parts[5] + "000000").substr(0, 6)), 1'000'000);
        return (fraction + 3600 * number(2) + 60 * number(3) + number(4)) * (!parts[1].empty() ? -1 : 1);
    }

    /// Parses the LRC time in square brackets at the start of a line into seconds, or returns no value.
    /// "01:02:50" is read as 62.5 seconds, as some writers mean it.
    std::optional<Fraction> lyric_time(std::string_view line) {
        if (!line.starts_with('[') || line.find(']') == std::string_view::npos) {
            return std::nullopt;
        }
        std::string time(trimmed(line.substr(1, line.find(']') - 1)));
        if (std::ranges::count(time, ':') == 2 && time.find('.') == std::string::npos) {
            time[time.rfind(':')] = '.';
        }
        return cue_time(time);
    }

    CaptionFormat detect_format() {
        const auto first = std::ranges::find_if_not(lines_, &std::string_view::empty);
        if (first == lines_.end() || first->starts_with("WEBVTT")) {
            return CaptionFormat::webvtt;
        }
        bool has_timings = false;
        for (std::size_t i = 0; i < lines_.size() && !has_timings; ++i) {
            has_timings = is_timing(i);
        }
        const auto is_lyric = [this](std::string_view line) { return lyric_time(line).has_value(); };
        const bool may_be_lyrics = first->starts_with('[') || first->starts_with('#') || !has_timings;
        return may_be_lyrics && std::ranges::any_of(lines_, is_lyric) ? CaptionFormat::lrc
                                                                      : CaptionFormat::srt;
    }

    /// Returns whether the line at `index` is meant to give a cue's start and end times, even if it is
    /// mistyped.
    [[nodiscard]] bool is_timing(std::size_t index) const {
        static const Pattern start(R"(-?\d+:\d+[\d:,.]*\s*(-+\s*>|\xe2\x80[\x93\x94]+>|\xe2\x86\x92).*)");
        const std::string head(index < lines_.size() ? lines_[index].substr(0, 48) : "");
        return head.find(':') != std::string::npos &&
               (start.matches(head) ||
                (head.find("-->") != std::string::npos && index > 0 && is_digits(lines_[index - 1])));
    }

    Block skip_untimed_cue(std::size_t index) {
        warn(index, "expected two times, as in 00:01:02,500 --> 00:01:04,000; this cue is skipped");
        return Block::skipped;
    }

    Block begin_cue(std::size_t index) {
        const std::string_view line = lines_[index];
        const std::size_t arrow = line.find("-->");
        // Settings for the cue's position may follow the end time.
        const std::string_view rest = trimmed(line.substr(std::min(arrow, line.size() - 3) + 3));
        const auto start = cue_time(trimmed(line.substr(0, arrow)));
        const auto end = cue_time(rest.substr(0, rest.find_first_of(" \t")));
        if (!start || !end) {
            return skip_untimed_cue(index);
        }
        if (*end < *start) {
            warn(index, "this cue ends before it begins, and is skipped");
            return Block::skipped;
        }
        add({*start, *end, "", index + 1});
        return Block::cue;
    }

    [[nodiscard]] bool follows_blank(std::size_t index) const {
        return index == 0 || lines_[index - 1].empty();
    }

    /// Returns whether the line at `index` is the number or the name of the cue that follows it.
    [[nodiscard]] bool is_identifier(std::size_t index, bool is_webvtt) const {
        if (is_webvtt && follows_blank(index) && is_timing(index + 1)) {
            return true;
        }
        return is_digits(lines_[index]) && !is_timing(index - 1) &&
               (is_timing(index + 1) ||
                (follows_blank(index) && is_timing(index + 2) && lines_[index + 1].empty()));
    }

    /// Returns the kind of block that a line of text in a WebVTT file belongs to. `current` is the block
    /// before the line. An empty line ends a cue, but a line of spaces does not.
    Block webvtt_block(std::size_t index, Block current) {
        const std::string_view line = lines_[index];
        if (follows_blank(index) &&
            (line.starts_with("NOTE") || line == "STYLE" || line == "REGION" || line.starts_with("WEBVTT"))) {
            return Block::none;
        }
        if (index == 0 || !untrimmed_lines_[index - 1].empty()) {
            return current;
        }
        // Version 1.1.0 added a block without times to the cue before it.
        changed_since_1_1_ = changed_since_1_1_ || current == Block::cue;
        return skip_untimed_cue(index);
    }

    /// Returns the kind of block that a line of text in an SRT file belongs to. `current` is the block before
    /// the line. A blank line inside a cue is taken for a mistake, and does not end the cue.
    Block srt_block(std::size_t index, Block current) {
        if (follows_blank(index) && is_digits(lines_[index]) && index + 1 < lines_.size() &&
            !lines_[index + 1].empty()) {
            return skip_untimed_cue(index + 1);
        }
        if (current == Block::none) {
            warn(index, "this text comes before any cue's times, and is skipped");
            return Block::skipped;
        }
        return current;
    }

    void read_subtitles(bool is_webvtt) {
        Block block = Block::none;
        for (std::size_t i = 0; i < lines_.size(); ++i) {
            if (is_timing(i)) {
                block = begin_cue(i);
            } else if (!lines_[i].empty() && !is_identifier(i, is_webvtt)) {
                block = is_webvtt ? webvtt_block(i, block) : srt_block(i, block);
                if (block == Block::cue) {
                    cues_.back().text.append(lines_[i]) += '\n';
                }
            }
        }
    }

    /// Adds a cue for each time at the start of an LRC line, and returns whether the line had any time.
    bool add_lyric(std::size_t index) {
        std::string_view line = lines_[index];
        std::set<Fraction> times;
        while (const auto time = lyric_time(line)) {
            // A line may give the same time twice: once for the line, and once for its first word.
            changed_since_1_1_ = !times.insert(*time).second || changed_since_1_1_;
            line = trimmed(line.substr(line.find(']') + 1));
        }
        for (const Fraction& time : times) {
            add({time, end_of_all_captions, std::string(line), index + 1});
        }
        return !times.empty();
    }

    /// Reads the cues of an LRC file. Each line has one or more start times, and shows until the next cue
    /// starts.
    void read_lyrics() {
        int milliseconds_early = 0;
        for (std::size_t i = 0; i < lines_.size(); ++i) {
            const std::string_view line = lines_[i];
            if (const std::string tag = replaced(replaced(lowered(line), " ", ""), "+", "");
                tag.starts_with("[offset:")) {
                std::from_chars(tag.data() + tag.find(':') + 1, tag.data() + tag.size(), milliseconds_early);
            } else if (!add_lyric(i) && !line.empty() && !line.starts_with('#') &&
                       (!line.starts_with('[') || is_digits(line.substr(1, 1)))) {
                warn(i, "expected a time at the start of the line, as in [01:02.50]; this line is skipped");
            }
        }
        std::ranges::stable_sort(cues_, {}, &Cue::start);
        for (Cue& cue : cues_) {
            const auto next = std::ranges::upper_bound(cues_, cue.start, {}, &Cue::start);
            cue.end = next != cues_.end() ? next->start : cue.end;
        }
        shift_cues(cues_, Fraction(-std::int64_t{milliseconds_early}, 1000));
    }

    std::string name_;
    std::string text_;
    std::vector<std::string_view> untrimmed_lines_;
    std::vector<std::string_view> lines_;
    /// Whether the file has times with more than three true decimals. If so, ",1000" is a tenth of a second,
    /// and not 1000 milliseconds.
    bool has_long_fractions_ = false;
    std::vector<Cue> cues_;
    /// The earliest start that each line of the file gives, before any offset. Its words' times count from
    /// it.
    std::map<std::size_t, Fraction> written_starts_;
    Diagnostics warnings_;
    bool changed_since_1_1_ = false;
};

} // namespace

Captions::Captions(std::string_view bytes, const std::string& name, const Fraction& offset) {
    CueReader reader(bytes, name);
    std::vector<Cue> given = reader.read();
    warnings_ = reader.warnings();
    shift_cues(given, offset);
    std::ranges::stable_sort(given, {}, &Cue::start);
    std::vector<const Cue*> showing;
    auto next = given.begin();
    for (Fraction now = next->start; next != given.end() || !showing.empty();) {
        for (; next != given.end() && next->start <= now; ++next) {
            showing.push_back(&*next);
        }
        Cue part{now, next != given.end() ? next->start : showing.front()->end, "", 0};
        for (const Cue* cue : showing) {
            add_lines(*cue, part);
        }
        if (constexpr std::size_t most_at_once = 8;
            showing.size() > most_at_once || part.text.size() > longest_caption_line) {
            throw InputError(
                fmt::format("{}:{}", name, part.line),
                fmt::format("the captions shown here are past the limit of {} cues and {} bytes at once",
                            most_at_once, longest_caption_line));
        }
        now = part.end;
        if (!showing.empty()) {
            cues_.push_back(std::move(part));
        }
        std::erase_if(showing, [&now](const Cue* cue) { return cue->end <= now; });
    }
}

std::vector<bool> Cue::sung_by(const Fraction& time) const {
    // A word that is due exactly at a frame must light in it, whatever the rounding.
    const double elapsed = (time - start).real() + 1e-7;
    std::vector<bool> sung(to_utf32(text).size());
    for (const auto& [character, delay] : word_times) {
        std::fill(sung.begin() + static_cast<std::ptrdiff_t>(character), sung.end(), delay <= elapsed);
    }
    return sung;
}

const Cue* Captions::at(const Fraction& time) const {
    const auto cue = std::ranges::upper_bound(cues_, time, {}, &Cue::end);
    return cue != cues_.end() && cue->start <= time ? &*cue : nullptr;
}

bool captions_changed_since_1_1(std::string_view bytes) {
    Diagnostics errors;
    bool has_changed = false;
    attempt(errors, {}, [&] {
        CueReader reader(bytes, "");
        reader.read();
        has_changed = reader.changed_since_1_1();
    });
    return has_changed;
}

} // namespace seedreel
