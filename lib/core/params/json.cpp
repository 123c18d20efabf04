// Writes values as JSON. This is apart from value.cpp because its library is slow to compile with
// optimisation.

#include "core/params/value.hpp"

#include <nlohmann/json.hpp>

namespace seedreel {
namespace {

nlohmann::ordered_json converted(const Value& value) {
    if (const auto* flag = value.as<bool>()) {
        return *flag;
    }
    if (const auto* integer = value.as<std::int64_t>()) {
        return *integer;
    }
    if (const auto* real = value.as<double>()) {
        return *real;
    }
    if (const auto* text = value.as<std::string>()) {
        return *text;
    }
    if (const auto* list = value.as<Value::List>()) {
        auto array = nlohmann::ordered_json::array();
        for (const Value& item : *list) {
            array.push_back(converted(item));
        }
        return array;
    }
    auto object = nlohmann::ordered_json::object();
    for (const Member& member : *value.as<Value::Table>()) {
        object[member.key] = converted(member.value);
    }
    return object;
}

std::string one_line(const Value& value) { return std::string(trimmed(to_json(value))); }

} // namespace

std::string to_json(const Value& value, bool indented) {
    return converted(value).dump(indented ? 2 : -1, ' ', false, nlohmann::json::error_handler_t::replace) +
           '\n';
}

JsonStream::JsonStream(const std::string& list_name) : opening_('{' + one_line(list_name) + ": [\n") {}

std::string JsonStream::next_item() { return opening_.empty() ? ",\n" : std::exchange(opening_, {}); }

std::string JsonStream::item(const std::optional<Value>& value) {
    return next_item() + (value ? one_line(*value) : "null");
}

std::string JsonStream::end(const Value::Table& members) {
    std::string text = std::exchange(opening_, {}) + "\n]";
    for (const Member& member : members) {
        text += ", " + one_line(member.key) + ':' + one_line(member.value);
    }
    return text + "}\n";
}

} // namespace seedreel
