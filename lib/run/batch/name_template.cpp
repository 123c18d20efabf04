#include "run/batch/name_template.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace seedreel {
namespace {

int read_width(std::string_view digits, std::string_view field) {
    constexpr int widest = 32;
    if (!is_digits(digits) || digits.size() > 3 || std::stoi(std::string(digits)) > widest) {
        throw InputError(fmt::format("{} has no usable width; write one up to {}, as in {{frame:04}}",
                                     in_quotes(field), widest));
    }
    return std::stoi(std::string(digits));
}

/// Rewrites the first %d or %04d in the last component of a path as a {frame} placeholder.
std::string with_frame_field(std::string text) {
    for (std::size_t at = text.find('%', text.rfind('/') + 1); at != std::string::npos;
         at = text.find('%', at + 1)) {
        const std::size_t end = text.find_first_not_of("0123456789", at + 1);
        const std::string digits = text.substr(at + 1, end - at - 1);
        // "my%20data" is an escaped space, not a number 20 wide.
        if (end != std::string::npos && text[end] == 'd' && (digits.size() < 2 || digits[0] == '0')) {
            return text.replace(at, end - at + 1, fmt::format("{{frame:{}}}", digits.empty() ? "0" : digits));
        }
    }
    return text;
}

/// Makes a table cell's text safe to use in a file name. Slashes, backslashes, control characters and leading
/// dots become underscores, so the text cannot change the folder or hide the file.
std::string as_part_of_a_name(std::string text) {
    const auto is_unsafe = [](unsigned char c) { return c == '/' || c == '\\' || c < 0x20 || c == 0x7f; };
    std::ranges::replace_if(text, is_unsafe, '_');
    std::fill(text.begin(), std::ranges::find_if(text, [](char c) { return c != '.'; }), '_');
    return text;
}

/// Returns the text that replaces `field`, which is a placeholder such as "{name}", or "{name:03}" to pad
/// with zeros. Throws an InputError if the name is unknown or its cell is empty.
std::string expand_placeholder(std::string_view field, const Placeholders& placeholders) {
    const std::string_view inside = field.substr(1, field.size() - 2);
    const std::size_t colon =
        placeholders.contains(lowered(trimmed(inside))) ? std::string_view::npos : inside.rfind(':');
    const auto found = placeholders.find(lowered(trimmed(inside.substr(0, colon))));
    if (found == placeholders.end()) {
        Words names;
        std::ranges::transform(placeholders, std::back_inserter(names), &Placeholders::value_type::first);
        throw InputError(fmt::format("{} names no column and no varied key{}", in_quotes(field),
                                     suggestion(inside, names, "; there are " + joined(names, ", "))));
    }
    if (found->second.empty()) {
        throw InputError(
            fmt::format("the cell for {} is empty, so it cannot name an output", in_quotes(field)));
    }
    const int width = colon == std::string_view::npos ? 1 : read_width(inside.substr(colon + 1), field);
    return fmt::format("{:0>{}}", as_part_of_a_name(found->second), std::max(width, 1));
}

} // namespace

Words placeholders_in(std::string_view text) {
    Words names;
    for (std::size_t at = text.find('{'); at != std::string_view::npos; at = text.find('{', at + 1)) {
        names.push_back(lowered(trimmed(text.substr(at + 1, text.find_first_of(":}", at) - at - 1))));
    }
    return names;
}

NameTemplate::NameTemplate(std::string_view text, std::string_view scene, bool printf_style,
                           const Placeholders& placeholders) {
    const bool names_frame =
        text.find("{frame}") != std::string_view::npos || text.find("{frame:") != std::string_view::npos;
    const std::string whole =
        printf_style && !names_frame ? with_frame_field(std::string(text)) : std::string(text);
    has_bare_percent_ = whole != text && whole.find("{frame:0}") != std::string::npos;
    pieces_.push_back({Part::text, ""});
    for (std::string_view rest = whole; !rest.empty();) {
        const std::string_view field = rest.starts_with('{') ? rest.substr(0, rest.find('}') + 1) : "";
        const std::string_view name = field.substr(0, field.find_first_of(":}"));
        if (field == "{scene}" && !placeholders.contains("scene")) {
            pieces_.back().text += scene;
        } else if (name == "{frame" || name == "{seed") {
            const std::string_view spec = field.substr(name.size(), field.size() - name.size() - 1);
            const int width =
                spec.empty() ? 0
                             : read_width(spec.substr(1, spec.size() - (spec.ends_with('d') ? 2 : 1)), field);
            pieces_.push_back({name == "{frame" ? Part::frame : Part::seed, "", width});
            pieces_.push_back({Part::text, ""});
        } else if (!field.empty() && !placeholders.empty()) {
            pieces_.back().text += expand_placeholder(field, placeholders);
        } else {
            pieces_.back().text += rest.front();
            rest.remove_prefix(1);
            continue;
        }
        rest.remove_prefix(field.size());
    }
}

std::ptrdiff_t NameTemplate::count(Part part) const {
    return std::ranges::count(pieces_, part, &Piece::part);
}

bool NameTemplate::numbers_touch() const {
    // Text and numbers alternate, beginning and ending with text.
    for (std::size_t i = 2; i + 1 < pieces_.size(); i += 2) {
        if (pieces_[i].text.empty() || is_digits(pieces_[i].text)) {
            return true;
        }
    }
    return false;
}

std::string NameTemplate::expand(std::int64_t seed, std::optional<std::int64_t> frame) const {
    std::string name;
    for (const Piece& piece : pieces_) {
        const std::optional<std::int64_t> number = piece.part == Part::seed ? seed : frame;
        if (piece.part == Part::text) {
            name += piece.text;
        } else {
            name += number ? fmt::format("{:0{}}", *number, std::max(piece.width, 1)) : "{frame}";
        }
    }
    return name;
}

} // namespace seedreel
