#include "core/params/fields.hpp"

#include "core/params/track.hpp"

#include <cassert>
#include <fmt/format.h>

namespace seedreel::field {
namespace {

/// Returns the JSON Schema of a number from `low` to `high`. It allows strings too, since every number may be
/// written as text.
Value number_schema(const char* type, const Value& low, const Value& high) {
    return Value::Table{{"type", Value::List{type, "string"}}, {"minimum", low}, {"maximum", high}};
}

template <class Integer> Field any_integer(Integer& member, Integer low, Integer high) {
    Field field{fmt::format("{} to {}", low, high), number_schema("integer", low, high),
                [&member, low, high](const Value& value) {
                    member = static_cast<Integer>(read_integer(value, low, high));
                },
                [&member] { return member; }};
    field.type = ValueType::integer;
    field.bounds = {static_cast<double>(low), static_cast<double>(high)};
    field.mix = [&member](const Value& from, const Value& to, double t) {
        member = static_cast<Integer>(round_to_int(mix_decimals(*number_of(from), *number_of(to), t)));
    };
    return field;
}

Field any_vector(const std::vector<double*>& parts, double most) {
    const char* form = parts.size() == 2 ? "[x, y]" : "[x, y, z]";
    Field field{fmt::format("{}, each {} to {}", form, -most, most),
                Value::Table{{"type", Value::List{"array", "string"}},
                             {"items", number_schema("number", -most, most)},
                             {"minItems", parts.size()},
                             {"maxItems", parts.size()}},
                [=](const Value& value) {
                    const Value::List items = read_items(value);
                    if (items.size() != parts.size()) {
                        const auto* text = value.as<std::string>();
                        throw InputError(fmt::format("expected {}, not {}", form,
                                                     in_quotes(text != nullptr ? *text : to_toml(value))));
                    }
                    for (std::size_t i = 0; i < parts.size(); ++i) {
                        *parts[i] = read_real(items[i], -most, most);
                    }
                },
                [parts] {
                    Value::List items;
                    std::ranges::transform(parts, std::back_inserter(items),
                                           [](const double* part) { return *part; });
                    return items;
                }};
    field.mix = [parts, most](const Value& from, const Value& to, double t) {
        for (std::size_t i = 0; i < parts.size(); ++i) {
            const auto part_of = [i](const Value& list) { return *number_of((*list.as<Value::List>())[i]); };
            *parts[i] = std::clamp(mix_decimals(part_of(from), part_of(to), t), -most, most);
        }
    };
    return field;
}

} // namespace

Field integer(int& member, int low, int high) { return any_integer(member, low, high); }

Field integer(std::int64_t& member, std::int64_t low, std::int64_t high) {
    return any_integer(member, low, high);
}

Field real(double& member, double low, double high) {
    Field field{fmt::format("{} to {}", low, high), number_schema("number", low, high),
                [&member, low, high](const Value& value) { member = read_real(value, low, high); },
                [&member] { return member; }};
    field.type = ValueType::number;
    field.bounds = {low, high};
    field.mix = [&member](const Value& from, const Value& to, double t) {
        member = mix_decimals(*number_of(from), *number_of(to), t);
    };
    return field;
}

Field vector(Vec2& member, double most) { return any_vector({&member.x, &member.y}, most); }
Field vector(Vec3& member, double most) { return any_vector({&member.x, &member.y, &member.z}, most); }

Field boolean(bool& member) {
    return {"true or false", Value::Table{{"type", "boolean"}},
            [&member](const Value& value) { member = read_boolean(value); }, [&member] { return member; }};
}

Field text(std::string& member) {
    return {"text", Value::Table{{"type", "string"}},
            [&member](const Value& value) { member = read_text(value); },
            [&member] { return member.empty() ? std::nullopt : std::optional<Value>(member); }};
}

Field names(Words& member) {
    return {
        "a name, or a list of them",
        Value::Table{{"type", Value::List{"string", "array"}}, {"items", Value::Table{{"type", "string"}}}},
        [&member](const Value& value) {
            member.clear();
            std::ranges::transform(one_or_many(value), std::back_inserter(member), read_text);
        },
        [&member] { return member.empty() ? std::nullopt : std::optional(alone_or_listed(member)); }};
}

Field time(Fraction& member) {
    Field field{"a time up to 24 hours", number_schema("number", 0, max_seconds),
                [&member](const Value& value) { member = read_time(value); },
                [&member] { return time_text(member); }};
    field.type = ValueType::number;
    return field;
}

Field duration(Fraction& member) {
    Field field = time(member);
    field.range = "a time above 0, up to 24 hours";
    field.read = [&member](const Value& value) { member = read_duration(value); };
    return field;
}

Field short_time(Fraction& member) {
    Field field = time(member);
    field.range = "a time up to 60 seconds";
    field.schema["maximum"] = 60;
    field.read = [&member](const Value& value) {
        member = read_time(value);
        if (member > 60) {
            throw InputError(fmt::format("{} is past the limit of 60 seconds", shown(value)));
        }
    };
    return field;
}

Field rate(Fraction& member) {
    Field field{R"(0.001 to 240, or a fraction such as "30000/1001")",
                number_schema("number", 0.001, max_fps),
                [&member](const Value& value) { member = read_rate(value); },
                [&member] { return member.is_whole() ? Value(member.numerator()) : Value(member.text()); }};
    field.type = ValueType::number;
    return field;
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

Field translucent_color(Color& member) {
    Field field{R"("#rgb", "#rgba", "#rrggbb", "#rrggbbaa", a CSS name or "transparent")",
                Value::Table{{"type", "string"}},
                [&member](const Value& value) { member = parse_color(read_text(value)); },
                [&member] { return color_text(member); }};
    field.mix = [&member](const Value& from, const Value& to, double t) {
        member = mix_in_oklab(parse_color(read_text(from)), parse_color(read_text(to)), t);
    };
    return field;
}

Field color(Color& member) {
    Field field = translucent_color(member);
    field.range = R"("#rgb", "#rrggbb", a CSS name or "transparent")";
    field.read = [&member, read = field.read](const Value& value) {
        read(value);
        if (member.a != 0 && member.a != 255) {
            throw InputError(R"(only the colours of layers can have alpha; write "#rrggbb")");
        }
    };
    return field;
}

Field opaque_color(Color& member) {
    Field field = color(member);
    field.range = R"("#rgb", "#rrggbb" or a CSS name)";
    field.read = [&member, read = field.read](const Value& value) {
        read(value);
        if (member == transparent) {
            throw InputError("only the background and layers can be transparent; name a colour");
        }
    };
    return field;
}

Field colors(std::vector<Color>& member, std::size_t fewest, std::size_t most, Field (*each)(Color&)) {
    return {fmt::format("{} to {} colours", fewest, most),
            Value::Table{{"type", Value::List{"array", "string"}},
                         {"items", Value::Table{{"type", "string"}}},
                         {"minItems", fewest},
                         {"maxItems", most}},
            [&member, fewest, most, each](const Value& value) {
                const Value::List items = read_items(value);
                if (items.size() < fewest || items.size() > most) {
                    throw InputError(
                        fmt::format("expected {} to {} colours, not {}", fewest, most, items.size()));
                }
                member.clear();
                for (const Value& item : items) {
                    each(member.emplace_back()).read(item);
                }
            },
            [&member] {
                Words texts;
                std::ranges::transform(member, std::back_inserter(texts), color_text);
                return list_of(texts);
            }};
}

Field literal(Field field) {
    field.type = ValueType::literal;
    return field;
}

Field omitted_when(Field field, std::function<bool()> is_idle) {
    field.write = [is_idle = std::move(is_idle), write = field.write] {
        return is_idle() ? std::nullopt : write();
    };
    return field;
}

Field with_example(Field field, const Value& example) {
    field.schema["examples"] = Value::List(1, example);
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

const Value::List& list_of_tables(const Value& value, const std::string& name, std::size_t most) {
    const auto* list = value.as<Value::List>();
    if (list == nullptr) {
        throw InputError(fmt::format("write each under [[{}]], with two pairs of brackets", name));
    }
    if (list->size() > most) {
        throw InputError(fmt::format("{} [[{}]] tables are past the limit of {}", list->size(), name, most));
    }
    return *list;
}

Field with_auto(Field field, std::function<void()> reset) {
    Field either{R"("auto", or )" + field.range,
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
    either.type = field.type;
    return either;
}

Field keyed(Field field, Keyframing motion) {
    assert(field.mix);
    field.motion = motion;
    return field;
}

Field affects(Affects part, Field field, Scope scope) {
    field.affects = part;
    field.scope = scope;
    return field;
}

Field fixed(Field field, std::string why) {
    field.why_fixed = std::move(why);
    return field;
}

} // namespace seedreel::field
