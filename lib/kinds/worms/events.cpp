#include "kinds/worms/events.hpp"

#include "core/base/math.hpp"
#include "core/params/fields.hpp"
#include "core/params/track.hpp"

#include <fmt/format.h>

namespace seedreel::worms {
namespace {

Field whole_field(double& member, int low, int high) {
    int unbound = 0;
    Field field = field::integer(unbound, low, high);
    field.read = [&member, low, high](const Value& value) {
        member = static_cast<double>(read_integer(value, low, high));
    };
    field.write = [&member] { return static_cast<int>(member); };
    field.mix = [&member](const Value& from, const Value& to, double t) {
        member = mix_decimals(*number_of(from), *number_of(to), t);
    };
    return field;
}

} // namespace

Keys Traits::keys() {
    Keys keys;
    for (const Trait& trait : all_traits) {
        double& member = this->*trait.member;
        keys.push_back({trait.name,
                        trait.whole
                            ? whole_field(member, static_cast<int>(trait.low), static_cast<int>(trait.high))
                            : field::real(member, trait.low, trait.high),
                        trait.help});
    }
    return keys;
}

namespace {

Field presses_field(std::string& presses) {
    Field field = field::text(presses);
    field.range = "letters of QA, WS, ED, RF, TG and YH";
    field.read = [&presses](const Value& value) {
        presses = read_text(value);
        if (lowered(presses).find_first_not_of("qawsedrftgyh ") != std::string::npos) {
            throw InputError(fmt::format(
                "{} holds a key that does nothing; the keys are QA, WS, ED, RF, TG and YH", shown(value)));
        }
    };
    return field;
}

Field set_field(Event& event) {
    Traits defaults;
    return {"a table of " + joined(key_names(defaults.keys()), ", "), table_schema(defaults.keys()),
            [&event](const Value& table) {
                Traits traits;
                Diagnostics errors;
                read_table(table, traits.keys(), "worms.events.set.", errors);
                throw_if_any(errors);
                if (table.as<Value::Table>()->empty()) {
                    throw InputError(
                        "this changes nothing; give it a key, as in set = { twistiness = 0.06 }");
                }
                for (std::size_t i = 0; i < all_traits.size(); ++i) {
                    if (table.find(all_traits[i].name) != nullptr) {
                        event.set[i] = traits.*all_traits[i].member;
                    }
                }
            },
            [&event] {
                Value::Table members;
                for (std::size_t i = 0; i < all_traits.size(); ++i) {
                    if (const auto& target = event.set[i]) {
                        members.push_back({all_traits[i].name, *target});
                    }
                }
                return members.empty() ? std::nullopt : std::optional<Value>(members);
            }};
}

void read_events(const Value& value, std::vector<Event>& events) {
    constexpr std::size_t most_events = 4096;
    const auto* list = value.as<Value::List>();
    if (list == nullptr) {
        throw InputError(
            fmt::format("expected a list of events, each under [[worms.events]], not {}", shown(value)));
    }
    if (list->size() > most_events) {
        throw InputError(fmt::format("{} events are past the limit of {}", list->size(), most_events));
    }
    events.clear();
    Diagnostics errors;
    for (const Value& table : *list) {
        const std::size_t known = errors.size();
        read_table(table, events.emplace_back().keys(), "worms.events.", errors);
        const bool does_something = table.find("keys") != nullptr || table.find("set") != nullptr;
        if (errors.size() == known && (table.find("at") == nullptr || !does_something)) {
            errors.push_back(
                {table.where(), R"(an event needs "at", and "keys" or "set" to say what changes)"});
        }
    }
    throw_if_any(errors);
}

} // namespace

Keys Event::keys() {
    return {
        {"at", field::time(at), "The scene time at which the event begins"},
        {"over", field::time(over), "How long the change takes"},
        {"keys", presses_field(presses), "Key presses"},
        {"set", set_field(*this), "New values"},
    };
}

bool Event::changes(std::size_t trait) const {
    const Press& press = all_traits[trait].press;
    return set[trait] || lowered(presses).find_first_of({press.up, press.down}) != std::string::npos;
}

Field events_field(std::vector<Event>& events) {
    Event example;
    Value schema = table_schema(example.keys());
    schema["required"] = Value::List{"at"};
    return {"a list of tables with at, over, keys and set",
            Value::Table{{"type", "array"}, {"items", schema}},
            [&events](const Value& value) { read_events(value, events); },
            [&events] {
                Value::List tables;
                for (Event& event : events) {
                    tables.push_back(write_table(event.keys()));
                }
                return tables;
            }};
}

} // namespace seedreel::worms
