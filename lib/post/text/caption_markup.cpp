#include "post/text/caption_markup.hpp"

#include "core/base/text.hpp"

#include <gumbo.h>

#include <algorithm>

namespace seedreel {
namespace {

/// A tag, style code or character reference that was found at the start of some text. A `length` of 0 means
/// that none was found.
struct Markup {
    std::size_t length = 0;
    /// The text that is shown in place of the markup.
    std::string text = {}; // NOLINT(readability-redundant-member-init): may be left out of literals
    bool changed_since_1_1 = false;
};

/// Decodes one character reference, such as "&amp;", with an HTML parser.
std::string decoded_reference(const std::string& reference) {
    // The leading "x" keeps the parser from dropping a reference to white space.
    const std::string page = 'x' + reference;
    GumboOutput* output = gumbo_parse(page.c_str());
    const GumboNode* node = output->root;
    while (node->type == GUMBO_NODE_ELEMENT) {
        const GumboVector& children = node->v.element.children;
        node = static_cast<const GumboNode*>(children.data[children.length - 1]);
    }
    std::string text = node->v.text.text + 1;
    gumbo_destroy_output(&kGumboDefaultOptions, output);
    return text;
}

Markup reference_at(std::string_view rest, CaptionFormat format) {
    static const Pattern form(
        R"((&(?:#0*([0-9]{1,7})|#[xX]0*([0-9a-fA-F]{1,6})|[a-zA-Z][a-zA-Z0-9]*);?)[\s\S]*)");
    static const Words known_to_1_1{"&amp;",   "&lt;",    "&gt;",    "&quot;",   "&apos;",
                                    "&nbsp;",  "&lrm;",   "&rlm;",   "&hellip;", "&ndash;",
                                    "&mdash;", "&lsquo;", "&rsquo;", "&ldquo;",  "&rdquo;"};
    const Words parts = form.match(rest.substr(0, 40));
    if (parts.empty()) {
        return {};
    }
    const std::string& reference = parts[1];
    std::string text = decoded_reference(reference);
    // HTML reads "&notes;" as "&not" followed by "es;". Such partial references are decoded only in WebVTT.
    const bool is_whole = reference.ends_with(';') && (text == ";" || !text.ends_with(';'));
    if (text == reference || (!is_whole && format != CaptionFormat::webvtt)) {
        return {};
    }
    bool was_known = std::ranges::count(known_to_1_1, reference) > 0;
    if (!parts[2].empty() || !parts[3].empty()) {
        const unsigned long code =
            !parts[2].empty() ? std::stoul(parts[2]) : std::stoul(parts[3], nullptr, 16);
        was_known = is_whole && reference.size() <= 12 && code >= ' ' && to_utf32(text).front() == code;
    }
    std::erase_if(text, [](unsigned char byte) { return byte < ' ' && byte != '\n' && byte != '\t'; });
    return {reference.size(), text, !was_known};
}

/// Returns whether the inside of a tag is a timestamp, such as karaoke files put before each word.
bool is_word_time(std::string_view text) {
    return text.find(':') != std::string_view::npos &&
           text.find_first_not_of("0123456789:.") == std::string_view::npos;
}

bool is_style_tag(const std::string& name) {
    static const Words names{"b",    "i",    "u",    "s",  "c",  "v",  "em", "strong", "font",
                             "span", "lang", "ruby", "rt", "rp", "br", "p",  "sub",    "sup"};
    return std::ranges::count(names, name) > 0;
}

class MarkupStripper {
public:
    MarkupStripper(std::string_view cue, CaptionFormat format) : cue_(cue), format_(format) {}

    CueText strip() {
        for (std::string_view rest = cue_; !rest.empty();) {
            if (rest.front() == '\n') {
                end_line();
                rest.remove_prefix(1);
                continue;
            }
            const Markup markup = markup_at(rest);
            if (const std::string_view inside = rest.substr(1, std::max<std::size_t>(markup.length, 2) - 2);
                is_word_time(inside)) {
                result_.timestamps.push_back({letters_, std::string(inside)});
            }
            const std::string text = markup.length > 0 ? markup.text : std::string(1, rest.front());
            letters_ += static_cast<std::size_t>(std::ranges::count_if(text, begins_letter));
            // Where a tag stood between two spaces, one is enough.
            line_ += text == " " && line_.ends_with(' ') ? "" : text;
            result_.changed_since_1_1 = result_.changed_since_1_1 || markup.changed_since_1_1;
            rest.remove_prefix(std::max<std::size_t>(markup.length, 1));
        }
        end_line();
        return result_;
    }

private:
    void end_line() {
        const std::string_view words = trimmed(line_);
        result_.text += (result_.text.empty() || words.empty() ? "" : "\n") + std::string(words);
        line_.clear();
    }

    Markup markup_at(std::string_view rest) {
        if (rest.front() == '&') {
            return reference_at(rest, format_);
        }
        if (rest.front() == '<') {
            return tag_at(rest);
        }
        if (format_ == CaptionFormat::lrc && rest.front() == '[') {
            const std::size_t end = rest.find(']');
            const bool is_time = end != std::string_view::npos && is_word_time(rest.substr(1, end - 1)) &&
                                 is_digits(rest.substr(1, 1));
            return is_time ? Markup{end + 1, "", true} : Markup();
        }
        const Markup code = style_code_at(rest);
        // Version 1.1.0 removed style codes in every format, not only in SRT.
        result_.changed_since_1_1 =
            result_.changed_since_1_1 || (code.length > 0 && format_ != CaptionFormat::srt);
        return format_ == CaptionFormat::srt ? code : Markup();
    }

    /// Recognises a style code such as "{\an8}" or "\N" at the start of `rest`. SRT files often keep such
    /// codes from the formats that they were converted from.
    static Markup style_code_at(std::string_view rest) {
        if (rest.starts_with("\\N") || rest.starts_with("\\h")) {
            return {2, rest[1] == 'N' ? "\n" : " "};
        }
        const bool is_code =
            rest.starts_with("{\\") || (rest.size() > 3 && rest[0] == '{' && rest[2] == ':' &&
                                        std::string_view("yYcCfFsS").find(rest[1]) != std::string_view::npos);
        const std::size_t end = is_code ? rest.find_first_of("}\n") : std::string_view::npos;
        return end != std::string_view::npos && rest[end] == '}' ? Markup{end + 1} : Markup();
    }

    Markup tag_at(std::string_view rest) {
        const std::size_t end = std::min(rest.find('>'), rest.size());
        const bool closes = rest.starts_with("</");
        const std::string_view inside = rest.substr(0, end).substr(closes ? 2 : 1);
        const std::string name = lowered(inside.substr(0, inside.find_first_of(" \t\n./")));
        const bool is_whole = end < rest.size() && inside.find_first_of("<\n") == std::string_view::npos;
        const bool is_known = is_whole && (is_style_tag(name) || is_word_time(inside));
        const bool is_webvtt = format_ == CaptionFormat::webvtt;
        if (is_known && !closes && (name == "rt" || (name == "rp" && !is_webvtt))) {
            return ruby_text_at(rest, name, end + 1);
        }
        const bool is_named = is_whole && !name.empty() && name.front() >= 'a' && name.front() <= 'z';
        if (is_webvtt) {
            result_.has_bare_bracket = result_.has_bare_bracket || (!is_known && !is_named);
            return {std::min(end + 1, rest.size()), "", !is_known || name == "br" || name == "rp"};
        }
        // An unknown tag is removed only if it is both opened and closed. A lone one is more likely a remark,
        // such as <inaudible>.
        const bool is_paired = is_named && !is_known &&
                               lowered(cue_).find("</" + name + '>') != std::string::npos &&
                               lowered(cue_).find('<' + name) != std::string::npos;
        return is_known || is_paired ? Markup{end + 1, name == "br" ? "\n" : "", !is_known} : Markup();
    }

    /// Returns the markup for a ruby annotation (<rt> or <rp>) at the start of `rest`, so that its text is
    /// removed along with its tags. The annotation ends at its closing tag, or else at the end of the <ruby>
    /// element.
    [[nodiscard]] Markup ruby_text_at(std::string_view rest, const std::string& name,
                                      std::size_t tag_length) const {
        const std::size_t closing = rest.find("</" + name + '>');
        const std::size_t ruby_end = rest.find("</ruby>");
        if (closing < ruby_end) {
            return {closing + name.size() + 3, "", rest.find('\n') < closing};
        }
        const bool is_in_ruby = cue_.substr(0, cue_.size() - rest.size()).find("<ruby") != std::string::npos;
        const std::size_t length = is_in_ruby ? std::min(ruby_end, rest.size()) : tag_length;
        return {length, "", length > tag_length};
    }

    std::string_view cue_;
    CaptionFormat format_;
    std::string line_;
    /// How many characters other than white space have been shown so far.
    std::size_t letters_ = 0;
    CueText result_;
};

} // namespace

CueText without_markup(std::string_view cue, CaptionFormat format) {
    return MarkupStripper(cue, format).strip();
}

} // namespace seedreel
