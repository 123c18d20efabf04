#include "params/document.hpp"

#include "base/text.hpp"
#include "params/decode_text.hpp"
#include "params/syntax_advice.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>

namespace seedreel {
namespace {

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

/// Our own advice where the mistake is a common one, and else the parser's words.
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
    // A segment's record has a few lines more.
    constexpr std::size_t margin = 1U << 19U;
    return parse_within(max_recipe_bytes + margin, bytes, name);
}

Edit make_edit(std::string key, std::string_view text, const std::string& where) {
    Edit edit{std::move(key), text};
    edit.value.place(where);
    return edit;
}

Edit parse_edit(std::string_view assignment, const std::string& where) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string_view::npos) {
        throw InputError(
            where, fmt::format("expected KEY=VALUE, such as worms.count=64, not {}", in_quotes(assignment)));
    }
    const std::string_view text = trimmed(assignment.substr(equals + 1));
    Edit edit = make_edit(std::string(trimmed(assignment.substr(0, equals))), text, where);
    // A title may begin with any character, so it is TOML only if it is one whole string.
    const bool is_plain_title =
        edit.key.ends_with(".text") &&
        (text.find_first_of("\"'") != 0 || !is_valid_toml(fmt::format("value = {}", text)));
    if (text.find_first_of("\"'[{") == 0 && !is_plain_title) {
        try {
            edit.value = parse_document(fmt::format("{} = {}", "value", text), where)["value"];
        } catch (const InputError& error) {
            throw InputError(where, fmt::format("{}: {}", edit.key, error.what()));
        }
        edit.value.place(where);
    }
    return edit;
}

void apply(const Edit& edit, Value& root) {
    const std::string& where = edit.value.where();
    const auto path = split(edit.key, '.');
    if (path.size() > max_key_depth) {
        refuse_depth(where);
    }
    Value* value = &root;
    for (const std::string_view key : path) {
        if (key.empty() || value->as<Value::Table>() == nullptr) {
            throw InputError(
                where, fmt::format("{} is not a key; write one such as worms.count", in_quotes(edit.key)));
        }
        Member& member = value->member(key);
        if (member.where.empty() || key.data() == path.back().data()) {
            member.where = where;
            member.value.place_only(where);
        }
        value = &member.value;
    }
    *value = edit.value;
}

std::vector<Edit> read_edits(const Value& table) {
    if (table.as<Value::Table>() == nullptr) {
        throw InputError(
            fmt::format(R"(expected a table such as {{ "pipes.zoom" = 2 }}, not {})", shown(table)));
    }
    std::vector<Edit> edits;
    for (const Member& member : *table.as<Value::Table>()) {
        if (member.value.as<Value::Table>() == nullptr) {
            edits.push_back({member.key, member.value});
            continue;
        }
        for (Edit& inner : read_edits(member.value)) {
            edits.push_back({member.key + '.' + inner.key, std::move(inner.value)});
        }
    }
    return edits;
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
        Member& own = base.member(member.key);
        own.where = member.where;
        merge_into(own.value, member.value);
    }
}

} // namespace seedreel
