#include "batch/table.hpp"
#include "batch/variants.hpp"

#include <fmt/format.h>

#include <cctype>

namespace seedreel {
namespace {

/// Gives `start` itself for a quote that is never closed, or that is an apostrophe.
std::size_t closing_quote(std::string_view list, std::size_t start) {
    const char opener = list[start];
    std::size_t end = start + 1;
    for (; end < list.size() && list[end] != opener; ++end) {
        end += opener == '"' && list[end] == '\\' ? 1U : 0U;
    }
    const bool begins_word =
        end + 1 < list.size() && std::isalnum(static_cast<unsigned char>(list[end + 1])) != 0;
    return end < list.size() && !begins_word ? end : start;
}

/// Where the quote or the bracket at `start` is closed. One that never is, as in "'80s" or ":-[", is plain
/// text, and gives `start`.
std::size_t closing_of(std::string_view list, std::size_t start) {
    const char opener = list[start];
    if (opener == '"' || opener == '\'') {
        return closing_quote(list, start);
    }
    int depth = 0;
    for (std::size_t at = start; at < list.size() && (opener == '[' || opener == '{'); ++at) {
        const char c = list[at];
        depth += (c == '[' || c == '{' ? 1 : 0) - (c == ']' || c == '}' ? 1 : 0);
        if (depth == 0) {
            return c == (opener == '[' ? ']' : '}') ? at : start;
        }
        at = c == '"' || c == '\'' ? closing_of(list, at) : at;
    }
    return start;
}

/// Commas inside brackets, or inside quotes that begin a value, belong to their value.
Words split_values(std::string_view list) {
    Words values(1);
    for (std::size_t at = 0; at < list.size(); ++at) {
        if (list[at] == ',') {
            values.emplace_back();
            continue;
        }
        const bool may_group = list[at] == '[' || list[at] == '{' || trimmed(values.back()).empty();
        const std::size_t end = may_group ? closing_of(list, at) : at;
        values.back() += list.substr(at, end + 1 - at);
        at = end;
    }
    return values;
}

} // namespace

std::vector<Variant> varied(const std::vector<Variant>& variants, std::string_view assignment) {
    const std::size_t equals = assignment.find('=');
    const std::string key(trimmed(assignment.substr(0, equals)));
    if (equals == std::string_view::npos) {
        throw InputError(fmt::format("expected KEY=A,B,C, such as pipes.radius=0.1,0.2,0.3, not {}",
                                     in_quotes(assignment)));
    }
    const Words values = split_values(assignment.substr(equals + 1));
    if (variants.size() * values.size() > max_rows) {
        throw InputError(fmt::format("the combinations are past the limit of {}", max_rows));
    }
    std::vector<Variant> result;
    for (const Variant& variant : variants) {
        if (variant.placeholders.contains(lowered(key))) {
            throw InputError(
                fmt::format("{} is varied twice, or is also a column of the table", printable(key)));
        }
        for (const std::string& value : values) {
            Variant& each = result.emplace_back(variant);
            const std::string setting = fmt::format("{}={}", key, trimmed(value));
            each.where += (each.where.empty() ? "--vary " : ", ") + setting;
            const Value& read = each.edits.emplace_back(parse_edit(setting, each.where)).value;
            const std::string shown =
                read.as<std::string>() != nullptr ? *read.as<std::string>() : to_toml(read);
            each.label +=
                fmt::format("{}{} = {}", each.label.empty() ? "" : ",  ", split(key, '.').back(), shown);
            each.placeholders[lowered(key)] = shown;
        }
    }
    return result;
}

} // namespace seedreel
