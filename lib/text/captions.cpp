#include "text/captions.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "text/caption_markup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <regex>

namespace seedreel {
namespace {

constexpr std::size_t longest_caption_line = 4096;
constexpr std::int64_t end_of_all_captions = std::int64_t{100} * 3600;

/// "1:02:03,450", or the same with a point, with no hours or with no fraction.
std::optional<Fraction> cue_time(std::string_view text) {
    static const std::regex form(R"((?:(\d{1,3}):)?(\d{1,4}):([0-5]?\d)(?:[,.:](\d{1,6}))?)");
    std::match_results<std::string_view::const_iterator> parts;
    if (text.size() > 24 || !std::regex_match(text.begin(), text.end(), parts, form)) {
        return std::nullopt;
    }
    const auto number = [&parts](std::size_t index) {
        return parts[index].matched ? std::stoll(parts[index]) : 0;
    };
    const Fraction fraction(std::stoll((parts[4].str() + "000000").substr(0, 6)), 1'000'000);
    return parts[1].matched && number(2) > 59
               ? std::nullopt
               : std::optional(fraction + 3600 * number(1) + 60 * number(2) + number(3));
}

class CueReader {
public:
    CueReader(std::string_view bytes, std::string name) : name_(std::move(name)) {
        // Files that were put end to end have a byte order mark in the middle.
        text_ =
            replaced(replaced(replaced(replaced(bytes, "\xef\xbb\xbf", ""), "\r\r\n", "\n"), "\r\n", "\n"),
                     "\r", "\n");
        text_.erase(text_.find_last_not_of(std::string_view("\0\x1a", 2)) + 1);
        for (const std::string_view line : split(text_, '\n')) {
            lines_.push_back(trimmed(line));
            if (valid_utf8(line) != line || line.find('\0') != std::string_view::npos) {
                throw InputError(place_of(lines_.size() - 1),
                                 "this is not UTF-8; save the captions as UTF-8");
            }
            if (line.size() > 8 * longest_caption_line) {
                throw InputError(place_of(lines_.size() - 1), "this line is too long for a caption");
            }
        }
    }

    std::vector<Cue> read() {
        const auto first = std::ranges::find_if_not(lines_, &std::string_view::empty);
        const auto is_lyric = [](std::string_view line) {
            return line.starts_with('[') && cue_time(lyric_time(line.substr(1, line.find(']') - 1)));
        };
        if (first != lines_.end() && (first->starts_with('[') || first->starts_with('#')) &&
            std::ranges::any_of(lines_, is_lyric)) {
            read_lyrics();
        } else {
            read_subtitles(first != lines_.end() && first->starts_with("WEBVTT"));
        }
        throw_if_any(errors_);
        std::erase_if(cues_, [](const Cue& cue) { return cue.text.empty() || cue.end <= cue.start; });
        if (cues_.empty()) {
            throw InputError(name_,
                             "this file has no cue with any text; captions must be SRT, WebVTT or LRC");
        }
        return std::move(cues_);
    }

private:
    [[nodiscard]] std::string place_of(std::size_t index) const {
        return fmt::format("{}:{}", name_, index + 1);
    }

    void complain(std::size_t index, std::string message) {
        if (constexpr std::size_t most = 20; errors_.size() < most) {
            errors_.push_back({place_of(index), std::move(message)});
        }
    }

    void add(Cue cue) {
        if (cues_.size() == Captions::most_cues) {
            throw InputError(place_of(cue.line - 1),
                             fmt::format("the cues are past the limit of {}", Captions::most_cues));
        }
        cues_.push_back(std::move(cue));
    }

    /// Whether a line is meant as a cue's times, even if it is mistyped.
    [[nodiscard]] bool is_timing(std::size_t index) const {
        static const std::regex start(R"(-?\d+:\d+[\d:,.]*\s*(-+\s*>|\xe2\x80[\x93\x94]+>|\xe2\x86\x92).*)");
        const std::string head(index < lines_.size() ? lines_[index].substr(0, 48) : "");
        return head.find(':') != std::string::npos &&
               (std::regex_match(head, start) ||
                (head.find("-->") != std::string::npos && index > 0 && is_digits(lines_[index - 1])));
    }

    void add_timing(std::size_t index) {
        const std::string_view line = lines_[index];
        const std::size_t arrow = line.find("-->");
        // Settings for its place may follow the end.
        const std::string_view rest = trimmed(line.substr(std::min(arrow, line.size() - 3) + 3));
        const auto start = cue_time(trimmed(line.substr(0, arrow)));
        const auto end = cue_time(rest.substr(0, rest.find_first_of(" \t")));
        if (!start || !end) {
            complain(index, "expected two times, as in 00:01:02,500 --> 00:01:04,000");
        } else if (*end < *start) {
            complain(index, "this cue ends before it begins");
        }
        add({start.value_or(0), end.value_or(0), "", index + 1});
    }

    void read_subtitles(bool is_webvtt) {
        // WebVTT has blocks that are no cues: its header, notes and styles. In SRT a blank line may be a
        // slip.
        bool is_in_cue = false;
        for (std::size_t i = 0; i < lines_.size(); ++i) {
            const std::string_view line = lines_[i];
            const bool follows_blank = i == 0 || lines_[i - 1].empty();
            const bool is_number = is_digits(line) && !is_timing(i - 1) &&
                                   (is_timing(i + 1) || (follows_blank && i + 2 < lines_.size() &&
                                                         lines_[i + 1].empty() && is_timing(i + 2)));
            if (is_timing(i)) {
                add_timing(i);
                is_in_cue = true;
            } else if (line.empty() || is_number || (is_webvtt && follows_blank && is_timing(i + 1))) {
                continue;
            } else if (is_webvtt && follows_blank &&
                       (line.starts_with("NOTE") || line == "STYLE" || line == "REGION" ||
                        line.starts_with("WEBVTT"))) {
                is_in_cue = false;
            } else if (!is_webvtt && follows_blank && is_digits(line) && i + 1 < lines_.size() &&
                       !lines_[i + 1].empty()) {
                complain(i + 1, "expected two times, as in 00:01:02,500 --> 00:01:04,000");
            } else if (is_in_cue) {
                const std::string words = without_markup(line);
                cues_.back().text += (cues_.back().text.empty() || words.empty() ? "" : "\n") + words;
            } else if (!is_webvtt && errors_.empty()) {
                complain(i, "this text comes before any cue's times; captions must be SRT, WebVTT or LRC");
            }
        }
    }

    /// Some write "01:02:50" for a minute, two seconds and a half.
    static std::string lyric_time(std::string_view tag) {
        std::string time(trimmed(tag));
        if (std::ranges::count(time, ':') == 2 && time.find('.') == std::string::npos) {
            time[time.rfind(':')] = '.';
        }
        return time;
    }

    /// Each line has one time or several, and shows until the next.
    void read_lyrics() {
        int milliseconds_early = 0;
        for (std::size_t i = 0; i < lines_.size(); ++i) {
            std::string_view line = lines_[i];
            const std::size_t before = cues_.size();
            while (line.starts_with('[') && line.find(']') != std::string_view::npos) {
                const auto time = cue_time(lyric_time(line.substr(1, line.find(']') - 1)));
                if (!time) {
                    break;
                }
                add({*time, end_of_all_captions, "", i + 1});
                line = trimmed(line.substr(line.find(']') + 1));
            }
            std::for_each(cues_.begin() + static_cast<std::ptrdiff_t>(before), cues_.end(),
                          [&](Cue& cue) { cue.text = without_markup(line); });
            if (const std::string tag = replaced(replaced(lowered(line), " ", ""), "+", "");
                tag.starts_with("[offset:")) {
                std::from_chars(tag.data() + tag.find(':') + 1, tag.data() + tag.size(), milliseconds_early);
            } else if (cues_.size() == before && !line.empty() && !line.starts_with('#') &&
                       (!line.starts_with('[') || is_digits(line.substr(1, 1)))) {
                complain(i, "expected a time at the start of the line, as in [01:02.50]");
            }
        }
        std::ranges::stable_sort(cues_, {}, &Cue::start);
        for (Cue& cue : cues_) {
            const auto next = std::ranges::upper_bound(cues_, cue.start, {}, &Cue::start);
            cue.end = next != cues_.end() ? next->start : cue.end;
        }
        for (Cue& cue : cues_) {
            cue.start = cue.start - Fraction(milliseconds_early, 1000);
            cue.end = cue.end - Fraction(milliseconds_early, 1000);
        }
    }

    std::string name_;
    std::string text_;
    std::vector<std::string_view> lines_;
    std::vector<Cue> cues_;
    Diagnostics errors_;
};

} // namespace

Captions::Captions(std::string_view bytes, const std::string& name) {
    std::vector<Cue> given = CueReader(bytes, name).read();
    std::ranges::stable_sort(given, {}, &Cue::start);
    std::vector<const Cue*> showing;
    auto next = given.begin();
    for (Fraction now = next->start; next != given.end() || !showing.empty();) {
        for (; next != given.end() && next->start <= now; ++next) {
            showing.push_back(&*next);
        }
        Cue part{now, next != given.end() ? next->start : showing.front()->end, "", 0};
        for (const Cue* cue : showing) {
            part = {now, std::min(part.end, cue->end),
                    part.text + (part.text.empty() ? "" : "\n") + cue->text, cue->line};
        }
        if (constexpr std::size_t most_at_once = 8;
            showing.size() > most_at_once || part.text.size() > longest_caption_line) {
            throw InputError(fmt::format("{}:{}", name, part.line),
                             fmt::format("what shows here is past the limit of {} cues and {} bytes at once",
                                         most_at_once, longest_caption_line));
        }
        now = part.end;
        if (!showing.empty()) {
            cues_.push_back(std::move(part));
        }
        std::erase_if(showing, [&now](const Cue* cue) { return cue->end <= now; });
    }
}

const Cue* Captions::at(const Fraction& time) const {
    const auto cue = std::ranges::upper_bound(cues_, time, {}, &Cue::end);
    return cue != cues_.end() && cue->start <= time ? &*cue : nullptr;
}

} // namespace seedreel
