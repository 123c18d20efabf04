#include "params/fields.hpp"

#include <fmt/format.h>

namespace seedreel::field {
namespace {

/// Every number may also be written as text.
Value number_schema(const char* type, const Value& low, const Value& high) {
    return Value::Table{{"type", Value::List{type, "string"}}, {"minimum", low}, {"maximum", high}};
}

template <class Integer> Field any_integer(Integer& member, Integer low, Integer high) {
    return {fmt::format("{} to {}", low, high), number_schema("integer", low, high),
            [&member, low, high](const Value& value) {
                member = static_cast<Integer>(read_integer(value, low, high));
            },
            [&member] { return member; }};
}

} // namespace

Field integer(int& member, int low, int high) { return any_integer(member, low, high); }

Field integer(std::int64_t& member, std::int64_t low, std::int64_t high) {
    return any_integer(member, low, high);
}

Field real(double& member, double low, double high) {
    return {fmt::format("{} to {}", low, high), number_schema("number", low, high),
            [&member, low, high](const Value& value) { member = read_real(value, low, high); },
            [&member] { return member; }};
}

Field boolean(bool& member) {
    return {"true or false", Value::Table{{"type", "boolean"}},
            [&member](const Value& value) { member = read_boolean(value); }, [&member] { return member; }};
}

Field text(std::string& member) {
    return {"text", Value::Table{{"type", "string"}},
            [&member](const Value& value) { member = read_text(value); },
            [&member] { return member.empty() ? std::nullopt : std::optional<Value>(member); }};
}

Field time(Fraction& member) {
    return {"a time up to 24 hours", number_schema("number", 0, max_seconds),
            [&member](const Value& value) { member = read_time(value); },
            [&member] { return time_text(member); }};
}

Field duration(Fraction& member) {
    Field field = time(member);
    field.range = "a time above 0, up to 24 hours";
    field.read = [&member](const Value& value) { member = read_duration(value); };
    return field;
}

Field rate(Fraction& member) {
    return {R"(0.001 to 240, or a fraction such as "30000/1001")", number_schema("number", 0.001, max_fps),
            [&member](const Value& value) { member = read_rate(value); },
            [&member] { return member.is_whole() ? Value(member.numerator()) : Value(member.text()); }};
}

Field size(Size& member) {
    return {R"("WIDTHxHEIGHT", [width, height], "720p", "1080p" or "4k")",
            Value::Table{{"type", Value::List{"string", "array"}},
                         {"items", number_schema("integer", 1, max_side)},
                         {"minItems", 2},
                         {"maxItems", 2}},
            [&member](const Value& value) { member = read_size(value); },
            [&member] { return size_text(member); }};
}

Field color(Color& member) {
    return {R"("#rgb", "#rrggbb", a CSS name or "transparent")", Value::Table{{"type", "string"}},
            [&member](const Value& value) { member = parse_color(read_text(value)); },
            [&member] { return color_text(member); }};
}

Field opaque_color(Color& member) {
    Field field = color(member);
    field.range = R"("#rgb", "#rrggbb" or a CSS name)";
    field.read = [&member, read = field.read](const Value& value) {
        read(value);
        if (member == transparent) {
            throw InputError("only the background can be transparent; name a colour");
        }
    };
    return field;
}

Field choice(const Words& names, std::function<void(std::size_t)> set, std::function<std::size_t()> get) {
    return {one_of(names), Value::Table{{"enum", list_of(names)}},
            [names, set = std::move(set)](const Value& value) { set(read_choice(value, names)); },
            [names, get = std::move(get)] { return names[get()]; }};
}

Field table(const std::string& name, const std::function<Keys()>& keys, const Misplaced& misplaced) {
    return {"a table", Value::Table{{"type", "object"}},
            [=](const Value& value) {
                Diagnostics errors;
                read_table(value, keys(), name + '.', errors, misplaced);
                throw_if_any(errors);
            },
            [keys] { return write_table(keys()); }, keys};
}

Field with_auto(Field field, std::function<void()> reset) {
    return {R"("auto", or )" + field.range,
            Value::Table{{"anyOf", Value::List{Value::Table{{"const", "auto"}}, field.schema}}},
            [read = std::move(field.read), reset = std::move(reset)](const Value& value) {
                const auto* word = value.as<std::string>();
                if (word != nullptr && lowered(trimmed(*word)) == "auto") {
                    reset();
                } else {
                    read(value);
                }
            },
            [write = std::move(field.write)] { return write().value_or("auto"); }};
}

} // namespace seedreel::field
