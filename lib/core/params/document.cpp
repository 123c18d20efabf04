#include "core/params/document.hpp"

#include "core/base/text.hpp"
#include "core/params/decode_text.hpp"

#include <algorithm>
#include <fmt/format.h>
#include <optional>
#include <string>
#include <string_view>
#include <toml++/toml.h>

namespace seedreel {

namespace {

bool holds(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// Returns whether a line has YAML's form, "key: value" or "key:".
bool looks_like_yaml(std::string_view line) {
    const std::size_t colon = line.find(':');
    return colon != std::string_view::npos && colon > 0 && !holds(line.substr(0, colon), "=") &&
           !line.starts_with('[');
}

std::optional<std::string> value_advice(std::string_view key, std::string_view value) {
    const std::string_view first_word = value.substr(0, value.find_first_of(" \t"));
    if (value.starts_with('#') && first_word.size() > 1) {
        return fmt::format("a colour needs quotes, since # starts a comment: {} = {}", key,
                           in_quotes(first_word));
    }
    if (value.starts_with('[') && (holds(value, "[#") || holds(value, ", #"))) {
        return R"(colours need quotes, since # starts a comment: ["#ff0000", "#00ff00"])";
    }
    value = trimmed(value.substr(0, value.find('#')));
    if (value.empty()) {
        return fmt::format("{} has no value", key);
    }
    if (value.find_first_of("\"'[]{}") != std::string_view::npos) {
        return std::nullopt;
    }
    const auto parts = split(value, ',');
    if (parts.size() == 2 && is_digits(parts[0]) && is_digits(parts[1])) {
        return fmt::format("write a decimal point, not a comma, and no thousands separator: {} = {}.{}", key,
                           parts[0], parts[1]);
    }
    if (lowered(value) == "true" || lowered(value) == "false") {
        return fmt::format("write it in lower case: {} = {}", key, lowered(value));
    }
    if (is_digits(value)) {
        return value.starts_with('0') ? "a number cannot start with 0; remove the leading zeros"
                                      : "this number is too large; the most is 9223372036854775807";
    }
    return fmt::format("this value needs quotes: {} = {}", key, in_quotes(value));
}

/// Returns the position just past the TOML string whose opening quote is at `at`.
std::size_t end_of_string(std::string_view text, std::size_t at) {
    const char quote = text[at];
    const bool multiline = text.substr(at, 3) == std::string(3, quote);
    const std::string closer(multiline ? 3 : 1, quote);
    for (at += closer.size(); at < text.size(); ++at) {
        if (text.substr(at, closer.size()) == closer) {
            // A multi-line string may have extra quotes just before its closing ones.
            return multiline ? std::min(text.find_first_not_of(quote, at), text.size()) : at + 1;
        }
        if (text[at] == '\n' && !multiline) {
            return at;
        }
        at += text[at] == '\\' && quote == '"' ? 1U : 0U;
    }
    return text.size();
}

/// Returns advice for a text that is not TOML at all but JSON, YAML or markup, and otherwise nothing.
std::optional<std::string> foreign_format_advice(std::string_view text) {
    constexpr std::string_view mend = R"(; write TOML, with lines such as kind = "worms")";
    for (std::string_view line : split(text, '\n')) {
        line = trimmed(line);
        if (line.empty() || line.starts_with('#')) {
            continue;
        }
        if (line.starts_with('{') || line.starts_with("[{") || line == "[") {
            return fmt::format("this looks like JSON{}", mend);
        }
        if (line.starts_with('<')) {
            return fmt::format("this looks like XML or HTML{}", mend);
        }
        if (line == "---" || looks_like_yaml(line)) {
            return fmt::format("this looks like YAML{}", mend);
        }
        break;
    }
    return std::nullopt;
}

/// Returns the cause and the fix for a line that the TOML parser refused, if the mistake is a common one.
std::optional<std::string> line_advice(std::string_view line) {
    constexpr std::size_t longest = 1000;
    line = trimmed(line.substr(0, longest));
    const std::string_view code = line.substr(0, line.find(" # "));
    for (const std::string_view curly : {"\u201c", "\u201d", "\u2018", "\u2019", "\u201e"}) {
        if (holds(code, curly)) {
            return R"(curly quotes are not TOML; use straight ones (") and a plain-text editor)";
        }
    }
    if (holds(code, "\u00a0") || holds(code, "\u202f") || holds(code, "\u200b")) {
        return "this line holds a no-break or invisible space; retype it with plain spaces";
    }
    if (line.starts_with("```")) {
        return "this is Markdown's code fence, not part of the file; remove the line";
    }
    if (line.starts_with("//") || line.starts_with(';')) {
        return "a comment starts with #";
    }
    if (looks_like_yaml(line)) {
        return "write = between a key and its value, not :";
    }
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos) {
        return std::nullopt;
    }
    return value_advice(trimmed(line.substr(0, equals)), trimmed(line.substr(equals + 1)));
}

/// Returns the line, counting from 1, where keys or brackets first nest deeper than `limit`, or 0 if they
/// never do. This must run before the TOML parser, which recurses once for each level.
std::size_t line_nested_past(std::string_view text, int limit) {
    int brackets = 0;
    int dots = 0;
    for (std::size_t at = 0; at < text.size();) {
        const char c = text[at];
        if (c == '"' || c == '\'') {
            at = end_of_string(text, at);
            continue;
        }
        if (c == '#') {
            at = text.find('\n', at);
            continue;
        }
        brackets += c == '[' || c == '{' ? 1 : 0;
        brackets -= (c == ']' || c == '}') && brackets > 0 ? 1 : 0;
        dots = c == '\n' || c == '=' || c == ',' ? 0 : dots + (c == '.' ? 1 : 0);
        if (brackets > limit || dots >= limit) {
            return static_cast<std::size_t>(std::ranges::count(text.substr(0, at), '\n')) + 1;
        }
        ++at;
    }
    return 0;
}

std::string place(const std::string& name, const toml::source_region& region) {
    return fmt::format("{}:{}:{}", name, region.begin.line, region.begin.column);
}

[[noreturn]] void refuse_depth(const std::string& where) {
    throw InputError(where, fmt::format("keys and lists nest past the limit of {} deep", max_key_depth));
}

Value converted(const toml::node& node, const std::string& name, int depth);

Value converted_table(const toml::table& table, const std::string& name, int depth) {
    std::vector<std::pair<const toml::key*, const toml::node*>> in_file_order;
    for (const auto& [key, child] : table) {
        in_file_order.emplace_back(&key, &child);
    }
    std::ranges::sort(in_file_order, [](const auto& a, const auto& b) {
        return a.first->source().begin < b.first->source().begin;
    });
    Value::Table members;
    for (const auto& [key, child] : in_file_order) {
        members.push_back(
            {std::string(key->str()), converted(*child, name, depth + 1), place(name, key->source())});
    }
    return members;
}

Value converted(const toml::node& node, const std::string& name, int depth) {
    if (depth > max_key_depth) {
        refuse_depth(place(name, node.source()));
    }
    Value value;
    if (const auto* table = node.as_table()) {
        value = converted_table(*table, name, depth);
    } else if (const auto* array = node.as_array()) {
        Value::List items;
        for (const toml::node& item : *array) {
            items.push_back(converted(item, name, depth + 1));
        }
        value = std::move(items);
    } else if (const auto* text = node.as_string()) {
        value = text->get();
    } else if (const auto* integer = node.as_integer()) {
        value = integer->get();
    } else if (const auto* real = node.as_floating_point()) {
        value = real->get();
    } else if (const auto* flag = node.as_boolean()) {
        value = flag->get();
    } else if (const auto* clock = node.as_time()) {
        const toml::time& time = clock->get();
        value = fmt::format("{}:{:02}:{:02}.{:09}", time.hour, time.minute, time.second, time.nanosecond);
    } else {
        value = "a date";
    }
    value.place_only(place(name, node.source()));
    return value;
}

bool is_valid_toml(std::string_view text) {
    try {
        static_cast<void>(toml::parse(text));
        return true;
    } catch (const toml::parse_error&) {
        return false;
    }
}

/// Returns the message for a TOML syntax error. That is our advice if the mistake is a common one, and
/// otherwise the parser's description.
std::string explain(const toml::parse_error& error, std::string_view text) {
    const auto lines = split(text, '\n');
    const std::string_view line =
        lines[std::clamp<std::size_t>(error.source().begin.line, 1, lines.size()) - 1];
    auto advice = foreign_format_advice(text);
    // A line that is right by itself, such as a key's second value, needs no advice on how to write it.
    if (!advice && !is_valid_toml(line)) {
        advice = line_advice(line);
    }
    return advice.value_or(fmt::format("not valid TOML: {}", error.description()));
}

Value parse_within(std::size_t most_bytes, std::string_view bytes, const std::string& name) {
    if (bytes.size() > most_bytes) {
        throw InputError(name, fmt::format("the file is past the limit of {} MiB", most_bytes >> 20U));
    }
    const std::string text = located(name, [&] { return decode_toml_text(bytes); });
    if (trimmed(text).empty()) {
        throw InputError(name, "the file is empty");
    }
    if (const std::size_t line = line_nested_past(text, max_key_depth)) {
        refuse_depth(fmt::format("{}:{}:1", name, line));
    }
    try {
        Value root = converted(toml::parse(text), name, 0);
        root.place_only(name + ":1:1");
        return root;
    } catch (const toml::parse_error& error) {
        throw InputError(place(name, error.source()), explain(error, text));
    }
}

} // namespace

Value parse_document(std::string_view bytes, const std::string& name) {
    return parse_within(max_document_bytes, bytes, name);
}

Value parse_recipe(std::string_view bytes, const std::string& name) {
    // The record of a video segment holds a recipe and a few more lines, so it needs this margin.
    constexpr std::size_t margin = 1U << 19U;
    return parse_within(max_recipe_bytes + margin, bytes, name);
}

Override make_override(std::string key, std::string_view text, const std::string& where) {
    Override entry{std::move(key), text};
    entry.value.place(where);
    return entry;
}

Override parse_override(std::string_view assignment, const std::string& where) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string_view::npos) {
        throw InputError(
            where, fmt::format("expected KEY=VALUE, such as worms.count=64, not {}", in_quotes(assignment)));
    }
    const std::string_view text = trimmed(assignment.substr(equals + 1));
    Override entry = make_override(std::string(trimmed(assignment.substr(0, equals))), text, where);
    // A title may begin with any character, so it is TOML only if it is one whole string.
    const bool is_plain_title =
        entry.key.ends_with(".text") &&
        (text.find_first_of("\"'") != 0 || !is_valid_toml(fmt::format("value = {}", text)));
    if (text.find_first_of("\"'[{") == 0 && !is_plain_title) {
        try {
            entry.value = parse_document(fmt::format("{} = {}", "value", text), where)["value"];
        } catch (const InputError& error) {
            throw InputError(where, fmt::format("{}: {}", entry.key, error.what()));
        }
        entry.value.place(where);
    }
    return entry;
}

namespace {

/// Returns the item that one part of a dotted key names by its number, which counts from 1.
Value& numbered_item(Value::List& items, std::string_view number, const Override& entry) {
    const std::size_t index = is_digits(number) && number.size() < 10 ? std::stoul(std::string(number)) : 0;
    if (index < 1 || index > items.size()) {
        const std::string_view name(entry.key.data(), number.data() - 1);
        throw InputError(entry.value.where(),
                         fmt::format("{} is not a key: {} is a list of {}, numbered from 1",
                                     in_quotes(entry.key), printable(name), counted(items.size(), "item")));
    }
    return items[index - 1];
}

} // namespace

void apply(const Override& entry, Value& root) {
    const std::string& where = entry.value.where();
    const auto path = split(entry.key, '.');
    if (path.size() > max_key_depth) {
        refuse_depth(where);
    }
    Value* value = &root;
    for (const std::string_view key : path) {
        if (auto* items = value->as<Value::List>()) {
            value = &numbered_item(*items, key, entry);
            continue;
        }
        if (key.empty() || value->as<Value::Table>() == nullptr) {
            throw InputError(
                where, fmt::format("{} is not a key; write one such as worms.count", in_quotes(entry.key)));
        }
        // A table such as a shot's `set` may hold the rest of the dotted key as one name.
        const std::string_view rest =
            std::string_view(entry.key).substr(static_cast<std::size_t>(key.data() - entry.key.data()));
        const bool is_last = key == rest || (value != &root && value->find(rest) != nullptr);
        Member& member = value->member(is_last ? rest : key);
        if (member.where.empty() || is_last) {
            member.where = where;
            member.value.place_only(where);
        }
        value = &member.value;
        if (is_last) {
            break;
        }
    }
    *value = entry.value;
}

std::vector<Override> read_overrides(const Value& table) {
    if (table.as<Value::Table>() == nullptr) {
        throw InputError(
            fmt::format(R"(expected a table such as {{ "pipes.zoom" = 2 }}, not {})", shown(table)));
    }
    std::vector<Override> overrides;
    for (const Member& member : *table.as<Value::Table>()) {
        if (member.value.as<Value::Table>() == nullptr) {
            overrides.push_back({member.key, member.value});
            continue;
        }
        for (Override& inner : read_overrides(member.value)) {
            overrides.push_back({member.key + '.' + inner.key, std::move(inner.value)});
        }
    }
    return overrides;
}

const Value* find_dotted(const Value& root, std::string_view dotted_key) {
    const Value* value = &root;
    for (const std::string_view key : split(dotted_key, '.')) {
        value = value != nullptr ? value->find(key) : nullptr;
    }
    return value;
}

std::string place_of(const Value& root, const std::string& dotted_key) {
    const Value* value = &root;
    for (const std::string_view key : split(dotted_key, '.')) {
        value = value->find(key) != nullptr ? value->find(key) : value;
    }
    return value->where();
}

void merge_into(Value& base, const Value& top) {
    if (base.as<Value::Table>() == nullptr || top.as<Value::Table>() == nullptr) {
        base = top;
        return;
    }
    base.place_only(top.where());
    for (const Member& member : *top.as<Value::Table>()) {
        Member& target = base.member(member.key);
        target.where = member.where;
        merge_into(target.value, member.value);
    }
}

} // namespace seedreel
