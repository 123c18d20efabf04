#include "core/params/keys.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace seedreel {
namespace {

std::string mend_for_unknown(const std::string& key, const Keys& keys, const Misplaced& misplaced) {
    const Words names = key_names(keys);
    if (std::ranges::find(names, lowered(key)) != names.end()) {
        return fmt::format("; keys are lower case: did you mean {}?", in_quotes(lowered(key)));
    }
    if (std::string home = misplaced ? misplaced(lowered(key)) : ""; !home.empty()) {
        return "; " + std::move(home);
    }
    return suggestion(key, names, "; the keys here are " + joined(names, ", "));
}

/// Returns a space and a sentence that states a key's condition, or an empty string if the key has none.
std::string condition_sentence(const Key& key) {
    return key.used_if ? fmt::format(" It applies only when {}.", key.used_if->text) : "";
}

/// Wraps text into TOML comment lines that fit a terminal.
std::string comment(const std::string& text) {
    constexpr std::size_t width = 88;
    std::string lines = "#";
    std::size_t line_start = 0;
    for (const std::string_view word : split(text, ' ')) {
        if (lines.size() - line_start + word.size() >= width) {
            line_start = lines.size() + 1;
            lines += "\n#";
        }
        lines.append(" ").append(word);
    }
    return lines + '\n';
}

/// Formats a list of tables as TOML, each under a [[name]] header.
std::string table_list(const std::string& name, const Value::List& tables) {
    Words blocks;
    for (const Value& table : tables) {
        std::string& block = blocks.emplace_back(fmt::format("[[{}]]\n", name));
        for (const Member& member : *table.as<Value::Table>()) {
            block += fmt::format("{} = {}\n", toml_key(member.key), to_toml(member.value));
        }
    }
    return joined(blocks, "\n");
}

} // namespace

void read_table(const Value& table, const Keys& keys, const std::string& prefix, Diagnostics& errors,
                const Misplaced& misplaced) {
    constexpr std::size_t most_errors = 200;
    const auto* members = table.as<Value::Table>();
    if (members == nullptr) {
        errors.push_back({table.where(), fmt::format("{}: expected a table of keys, not {}",
                                                     prefix.substr(0, prefix.size() - 1), shown(table))});
        return;
    }
    for (const Member& member : *members) {
        if (errors.size() >= most_errors) {
            return;
        }
        const auto key = std::ranges::find(keys, member.key, &Key::name);
        if (key == keys.end()) {
            errors.push_back({member.where,
                              fmt::format("unknown key {}{}", in_quotes(prefix + member.key),
                                          mend_for_unknown(member.key, keys, misplaced)),
                              prefix + member.key});
            continue;
        }
        try {
            key->field.read(member.value);
        } catch (const InputError& error) {
            for (const Diagnostic& found : error.diagnostics()) {
                // An error that has a location comes from a nested table, and already names its key.
                errors.push_back(found.where.empty()
                                     ? Diagnostic{member.value.where(),
                                                  fmt::format("{}{}: {}", prefix, member.key, found.message),
                                                  prefix + member.key}
                                     : found);
            }
        }
    }
}

Value write_table(const Keys& keys) {
    Value table;
    for (const Key& key : keys) {
        if (auto value = key.field.write(); value && key.is_used()) {
            table[key.name] = std::move(*value);
        }
    }
    return table;
}

std::string ignored_key_text(const std::string& name, const Condition& condition) {
    return fmt::format("{} is ignored: it has an effect only when {}", name, condition.text);
}

Diagnostics unused_keys(const Value& table, const Keys& keys, const std::string& prefix) {
    Diagnostics warnings;
    for (const Member& member : *table.as<Value::Table>()) {
        const auto key = std::ranges::find(keys, member.key, &Key::name);
        if (key != keys.end() && key->used_if && !key->is_used()) {
            warnings.push_back({member.where, ignored_key_text(prefix + key->name, *key->used_if)});
        } else if (key != keys.end() && key->field.keys) {
            std::ranges::copy(unused_keys(member.value, key->field.keys(), prefix + key->name + '.'),
                              std::back_inserter(warnings));
        }
    }
    return warnings;
}

Value table_schema(const Keys& keys) {
    Value properties;
    for (const Key& key : keys) {
        Value& schema = properties[key.name] = key.field.schema;
        if (key.field.keys) {
            // Tables that the user names keep their field's schema, since their names are not known.
            schema = schema.find("additionalProperties") != nullptr ? schema : table_schema(key.field.keys());
            continue;
        }
        schema["description"] = fmt::format("{} ({}){}{}", key.help, key.field.range, key.used_if ? "." : "",
                                            condition_sentence(key));
        if (key.field.motion != Keyframing::fixed) {
            schema["x-keyframes"] = key.field.motion == Keyframing::integrated ? "integrated" : "yes";
        }
        if (auto value = key.field.write()) {
            schema["default"] = std::move(*value);
        }
    }
    return Value::Table{{"type", "object"}, {"properties", properties}, {"additionalProperties", false}};
}

std::string annotated_table(const Keys& keys, const std::string& prefix) {
    std::string text;
    std::string tables;
    for (const Key& key : keys) {
        const std::string name = toml_key(key.name);
        if (key.field.keys) {
            tables += '\n' + (key.help.empty() ? "" : comment(key.help + '.'));
            tables += fmt::format("[{}{}]\n{}", prefix, name,
                                  annotated_table(key.field.keys(), prefix + name + '.'));
            continue;
        }
        const auto value = key.field.write();
        const std::string help =
            comment(fmt::format("{}. Takes {}.{}{}", key.help, key.field.range, condition_sentence(key),
                                key.field.motion != Keyframing::fixed ? " Can be keyframed." : ""));
        if (const auto* items = value ? value->as<Value::List>() : nullptr;
            items != nullptr && !items->empty() && items->front().as<Value::Table>() != nullptr) {
            tables += '\n' + help + table_list(prefix + name, *items);
            continue;
        }
        const Value* examples = key.field.schema.find("examples");
        const Value shown =
            value.value_or(examples != nullptr ? examples->as<Value::List>()->front() : Value(0));
        text +=
            fmt::format("\n{}{}{} = {}\n", help, value && key.is_used() ? "" : "# ", name, to_toml(shown));
    }
    return text + tables;
}

bool has_key(const Keys& keys, const std::string& name) {
    return std::ranges::find(keys, name, &Key::name) != keys.end();
}

Keys flattened(const Keys& keys, const std::string& prefix) {
    Keys all;
    for (Key key : keys) {
        key.name.insert(0, prefix);
        if (key.field.keys) {
            for (Key& inner : flattened(key.field.keys(), key.name + '.')) {
                inner.field.affects = std::max(inner.field.affects, key.field.affects);
                all.push_back(std::move(inner));
            }
        } else {
            all.push_back(std::move(key));
        }
    }
    return all;
}

Words key_names(const Keys& keys) {
    Words names;
    std::ranges::transform(keys, std::back_inserter(names), &Key::name);
    return names;
}

} // namespace seedreel
