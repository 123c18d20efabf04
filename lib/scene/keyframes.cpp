#include "scene/keyframes.hpp"

#include "core/params/fields.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

constexpr std::size_t most_keyframes = 4096;

void read_keyframes(const Value& value, std::vector<KeyframeTable>& tables) {
    const auto* list = value.as<Value::List>();
    if (list == nullptr) {
        throw InputError("write each keyframe under [[keyframes]], with two pairs of brackets");
    }
    if (list->size() > most_keyframes) {
        throw InputError(fmt::format("{} keyframes are past the limit of {}", list->size(), most_keyframes));
    }
    tables.clear();
    Diagnostics errors;
    for (const Value& item : *list) {
        const std::size_t known = errors.size();
        KeyframeTable& table = tables.emplace_back();
        read_table(item, table.keys(), "keyframes.", errors, [](const std::string& key) {
            const bool is_near = nearest_word(key, {"at", "ease", "set"}).has_value();
            return is_near
                       ? ""
                       : R"(a keyframe has "at", "ease" and "set", and other keys go inside set = { ... })";
        });
        if (errors.size() > known) {
            continue;
        }
        if (item.find("at") == nullptr || table.set.empty()) {
            errors.push_back(
                {item.where(),
                 R"(a keyframe needs "at", and "set" with a key, as in set = { "pipes.zoom" = 2 })"});
            continue;
        }
        table.at_where = item.find("at")->where();
        table.ease_where = (item.find("ease") != nullptr ? *item.find("ease") : item).where();
    }
    throw_if_any(errors);
}

/// Gathers one key's keyframes, in the order of the file.
class TrackBuilder {
public:
    /// Starts a track with the key's value in the scene at time 0. A keyframe at time 0 replaces that value.
    explicit TrackBuilder(const Key& key) : key_(key), keyframes_{{0, base_value(key), {}}} {}

    void add(const KeyframeTable& table, const Value& value, const std::optional<Fraction>& loop) {
        if (latest_ && table.at <= *latest_) {
            throw InputError(
                table.at_where,
                table.at == *latest_
                    ? fmt::format("{} has two keyframes at {}; for a jump, use ease = \"step\"", key_.name,
                                  time_text(table.at))
                    : fmt::format(
                          "{}'s keyframe at {} comes after its keyframe at {}; put them in order of time",
                          key_.name, time_text(table.at), time_text(*latest_)));
        }
        latest_ = table.at;
        if (table.at == 0) {
            keyframes_.clear();
            first_ease_where_ = table.ease_where;
        } else if (loop && table.at > *loop) {
            throw InputError(table.at_where,
                             fmt::format("this keyframe at {} is past the end of the loop, at {}",
                                         time_text(table.at), time_text(*loop)));
        } else if (loop && table.at == *loop && !closes(value)) {
            throw InputError(
                table.at_where,
                fmt::format(
                    "cannot loop: {} would jump from {} back to {}; give it its first value here, or move "
                    "this keyframe earlier",
                    key_.name, to_toml(value), to_toml(keyframes_.front().value)));
        }
        append({table.at.real(), value, table.ease}, table.ease_where);
    }

    Track finish(const std::optional<Fraction>& loop) {
        if (loop && latest_ != loop) {
            append({loop->real(), keyframes_.front().value, keyframes_.front().ease}, first_ease_where_);
        }
        return Track(std::move(keyframes_));
    }

private:
    [[nodiscard]] bool closes(const Value& value) const {
        const Value& first = keyframes_.front().value;
        if (key_.field.motion == Keyframing::turning) {
            const double turns = (*number_of(value) - *number_of(first)) / 360;
            return std::abs(turns - round_to_int(turns)) < 1e-9;
        }
        return to_toml(value) == to_toml(first);
    }

    void append(Track::Keyframe keyframe, const std::string& ease_where) {
        // A text cannot be interpolated, so it changes in a step at its keyframe.
        if (key_.field.type == ValueType::literal) {
            keyframe.ease.field().read("step");
        }
        const auto from = keyframes_.empty() ? std::nullopt : number_of(keyframes_.back().value);
        const auto to = number_of(keyframe.value);
        if (const auto& bounds = key_.field.bounds; from && to && bounds) {
            const auto [low, high] = span_of(*from, *to, keyframe.ease);
            if (const bool is_low = low < bounds->least; is_low || high > bounds->most) {
                throw InputError(
                    ease_where,
                    fmt::format("this ease overshoots, and takes {} to {:.6g}, outside its range of {}",
                                key_.name, is_low ? low : high, key_.field.range));
            }
        }
        keyframes_.push_back(std::move(keyframe));
    }

    const Key& key_;
    std::vector<Track::Keyframe> keyframes_;
    std::optional<Fraction> latest_;
    std::string first_ease_where_;
};

} // namespace

std::size_t find_movable(const std::string& name, const Keys& keys) {
    const auto key = std::ranges::find(keys, name, &Key::name);
    if (key == keys.end()) {
        const auto in_table =
            std::ranges::find_if(keys, [&](const Key& each) { return each.name.ends_with('.' + name); });
        throw InputError(fmt::format("unknown key {}{}", in_quotes(name),
                                     in_table != keys.end()
                                         ? fmt::format("; did you mean {}?", in_quotes(in_table->name))
                                         : suggestion(name, key_names(keys), "")));
    }
    if (key->field.motion == Keyframing::fixed) {
        const std::string& why = key->field.why_fixed;
        throw InputError(fmt::format("{} cannot be keyframed, since {}", name,
                                     why.empty() ? "only numbers and colours can be interpolated" : why));
    }
    return static_cast<std::size_t>(key - keys.begin());
}

Value normalised(const Value& value, const Key& scratch) {
    try {
        scratch.field.read(value);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", scratch.name, error.what()));
    }
    Value result = *scratch.field.write();
    result.place(value.where());
    return result;
}

Value base_value(const Key& key) {
    if (auto value = key.field.write()) {
        return *value;
    }
    throw InputError(fmt::format("{} has no value to start from; give it one in its own table", key.name));
}

Field overrides_field(std::vector<Override>& set) {
    return {"a table of dotted keys and their values", Value::Table{{"type", "object"}, {"minProperties", 1}},
            [&set](const Value& value) { set = read_overrides(value); },
            [&set] {
                Value::Table members;
                for (const Override& entry : set) {
                    members.push_back({entry.key, entry.value});
                }
                return members.empty() ? std::nullopt : std::optional<Value>(members);
            }};
}

Keys KeyframeTable::keys() {
    return {
        {"at", field::time(at), "The scene time at which the values are reached"},
        {"ease", ease.field(), "The easing from the previous keyframe"},
        {"set", overrides_field(set), "The values"},
    };
}

Field keyframes_field(std::vector<KeyframeTable>& tables) {
    Value item = table_schema(KeyframeTable().keys());
    item["required"] = Value::List{"at", "set"};
    const Value example =
        Value::List{Value::Table{{"at", "5s"}, {"set", Value::Table{{"background", "#301018"}}}}};
    return {"a list of tables with at, ease and set",
            Value::Table{{"type", "array"}, {"items", item}, {"examples", Value::List{example}}},
            [&tables](const Value& value) { read_keyframes(value, tables); },
            [&tables] {
                Value::List items;
                for (KeyframeTable& table : tables) {
                    items.push_back(write_table(table.keys()));
                }
                return items.empty() ? std::nullopt : std::optional<Value>(items);
            }};
}

Animation make_tracks(std::vector<KeyframeTable>& tables, const TrackContext& context,
                      Diagnostics& warnings) {
    std::map<std::size_t, TrackBuilder> builders;
    Diagnostics errors;
    for (KeyframeTable& table : tables) {
        for (Override& entry : table.set) {
            attempt(errors, entry.value.where(), [&] {
                const std::size_t index = find_movable(entry.key, context.keys);
                const Key& key = context.keys[index];
                entry.value = normalised(entry.value, context.scratch[index]);
                if (key.is_used()) {
                    builders.try_emplace(index, key).first->second.add(table, entry.value, context.loop);
                } else {
                    warnings.push_back({entry.value.where(), ignored_key_text(key.name, *key.used_if)});
                }
            });
        }
    }
    Animation animation;
    for (auto& entry : builders) {
        const Key& key = context.keys[entry.first];
        attempt(errors, {}, [&] { animation.add(key.name, entry.second.finish(context.loop)); });
    }
    throw_if_any(errors);
    return animation;
}

} // namespace seedreel
