#include "core/params/value.hpp"

#include "core/base/text.hpp"

#include <algorithm>
#include <fmt/format.h>
#include <utility>

namespace seedreel {
namespace {

std::string toml_string(std::string_view text) {
    std::string result = "\"";
    for (const char c : text) {
        const auto byte = static_cast<unsigned char>(c);
        if (byte < 0x20 || byte == 0x7f) {
            result += fmt::format("\\u{:04x}", byte);
        } else {
            result.append(c == '"' || c == '\\' ? "\\" : "").push_back(c);
        }
    }
    return result + '"';
}

void add_differences(const Value* before, const Value* now, const std::string& key,
                     std::vector<Difference>& found) {
    const auto is_table = [](const Value* value) {
        return value != nullptr && value->as<Value::Table>() != nullptr;
    };
    if (!is_table(before) || !is_table(now)) {
        const auto text = [](const Value* value) { return value != nullptr ? to_toml(*value) : "absent"; };
        if (text(before) != text(now)) {
            found.push_back({key, text(before), text(now)});
        }
        return;
    }
    const std::string prefix = key.empty() ? "" : key + '.';
    for (const Member& member : *now->as<Value::Table>()) {
        add_differences(before->find(member.key), &member.value, prefix + member.key, found);
    }
    for (const Member& member : *before->as<Value::Table>()) {
        if (now->find(member.key) == nullptr) {
            add_differences(&member.value, nullptr, prefix + member.key, found);
        }
    }
}

/// Formats a table as TOML, with nested tables under headers. Plain keys come first, since whatever follows a
/// header belongs to that header.
std::string table_text(const Value& table, const std::string& prefix) {
    std::string keys;
    std::string tables;
    for (const Member& member : *table.as<Value::Table>()) {
        const std::string name = toml_key(member.key);
        if (member.value.as<Value::Table>() != nullptr) {
            tables +=
                fmt::format("\n[{}{}]\n{}", prefix, name, table_text(member.value, prefix + name + '.'));
        } else {
            keys += fmt::format("{} = {}\n", name, to_toml(member.value));
        }
    }
    return keys + tables;
}

} // namespace

Value::Value() = default;
Value::Value(bool flag) : data_(flag) {}
Value::Value(double number) : data_(number) {}
Value::Value(std::string text) : data_(std::move(text)) {}
Value::Value(std::string_view text) : data_(std::string(text)) {}
Value::Value(const char* text) : data_(std::string(text)) {}
Value::Value(List items) : data_(std::move(items)) {}
Value::Value(Table members) : data_(std::move(members)) {}
Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value& Value::operator=(const Value& other) = default;
Value& Value::operator=(Value&& other) noexcept = default;
Value::~Value() = default;

const Value* Value::find(std::string_view key) const {
    if (const auto* table = as<Table>()) {
        const auto found = std::ranges::find(*table, key, &Member::key);
        return found == table->end() ? nullptr : &found->value;
    }
    return nullptr;
}

Member& Value::member(std::string_view key) {
    auto& table = std::get<Table>(data_);
    const auto found = std::ranges::find(table, key, &Member::key);
    return found != table.end() ? *found : table.emplace_back(Member{std::string(key), {}});
}

Value& Value::operator[](std::string_view key) { return member(key).value; }

void Value::erase(std::string_view key) {
    std::erase_if(std::get<Table>(data_), [key](const Member& member) { return member.key == key; });
}

void Value::place(const std::string& where) {
    where_ = where;
    if (auto* list = as<List>()) {
        for (Value& item : *list) {
            item.place(where);
        }
    } else if (auto* table = as<Table>()) {
        for (Member& member : *table) {
            member.where = where;
            member.value.place(where);
        }
    }
}

void Value::change_all(const std::function<void(Value&)>& change) {
    change(*this);
    if (auto* list = as<List>()) {
        for (Value& item : *list) {
            item.change_all(change);
        }
    } else if (auto* table = as<Table>()) {
        for (Member& member : *table) {
            member.value.change_all(change);
        }
    }
}

void Value::set_beat(const std::shared_ptr<const Fraction>& seconds) {
    change_all([&seconds](Value& each) { each.beat_ = seconds; });
}

void Value::set_origin(const Origin& origin) {
    change_all([shared = std::make_shared<const Origin>(origin)](Value& each) { each.origin_ = shared; });
}

std::string to_toml(const Value& value) {
    if (const auto* flag = value.as<bool>()) {
        return *flag ? "true" : "false";
    }
    if (const auto* integer = value.as<std::int64_t>()) {
        return std::to_string(*integer);
    }
    if (const auto* real = value.as<double>()) {
        return fmt::format("{}", *real);
    }
    if (const auto* text = value.as<std::string>()) {
        return toml_string(*text);
    }
    Words parts;
    if (const auto* list = value.as<Value::List>()) {
        for (const Value& item : *list) {
            parts.push_back(to_toml(item));
        }
        return fmt::format("[{}]", joined(parts, ", "));
    }
    for (const Member& member : *value.as<Value::Table>()) {
        parts.push_back(fmt::format("{} = {}", toml_key(member.key), to_toml(member.value)));
    }
    return parts.empty() ? "{}" : fmt::format("{{ {} }}", joined(parts, ", "));
}

std::string shown(const Value& value) {
    if (const auto* text = value.as<std::string>()) {
        return in_quotes(*text);
    }
    if (value.as<Value::List>() != nullptr) {
        return "a list";
    }
    return value.as<Value::Table>() != nullptr ? "a table" : to_toml(value);
}

std::string toml_key(const std::string& key) {
    const bool bare = !key.empty() && lowered(key).find_first_not_of(
                                          "abcdefghijklmnopqrstuvwxyz0123456789_-") == std::string::npos;
    return bare ? key : toml_string(key);
}

std::string to_toml_file(const Value& table) { return table_text(table, ""); }

std::vector<Difference> differences(const Value& before, const Value& now) {
    std::vector<Difference> found;
    add_differences(&before, &now, "", found);
    return found;
}

} // namespace seedreel
