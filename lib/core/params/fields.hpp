#pragma once

#include "core/image/srgb.hpp"
#include "core/params/keys.hpp"

#include <memory>
#include <optional>

namespace seedreel {

/// A key's value between two keyframes: the fraction `t` of the way from `from` to `to`. Without keyframes,
/// the value is `from`.
template <class T> struct Between {
    T from;
    T to = from;
    double t = 0;
};

/// A colour that can be keyframed, and in which an empty value means "auto".
using AutoColor = Between<std::optional<Color>>;

/// Returns the colour's current value, mixed in Oklab, with `usual` in place of "auto".
inline Color resolve(const AutoColor& color, Color usual) {
    return mix_in_oklab(color.from.value_or(usual), color.to.value_or(usual), color.t);
}

} // namespace seedreel

namespace seedreel::field {

// Each function below makes a Field that reads and writes one struct member as one type of value.

Field integer(int& member, int low, int high);
Field integer(std::int64_t& member, std::int64_t low, std::int64_t high);
Field real(double& member, double low, double high);
/// Makes a field for a vector, written as [x, y] or [x, y, z], with each number from -`most` to `most`.
Field vector(Vec2& member, double most);
Field vector(Vec3& member, double most);
Field boolean(bool& member);
Field text(std::string& member);
/// Makes a field that takes one string or a list of strings.
Field names(Words& member);
Field time(Fraction& member);
/// Makes a field for a time above 0, in seconds.
Field duration(Fraction& member);
/// Makes a field for a time from 0 to 60 seconds.
Field short_time(Fraction& member);
Field rate(Fraction& member);
Field size(Size& member);
Field translucent_color(Color& member);
/// Makes a field for a colour that is either opaque or wholly transparent.
Field color(Color& member);
Field opaque_color(Color& member);
/// Makes a field for a list of `fewest` to `most` colours. `each` makes the field for one of them.
Field colors(std::vector<Color>& member, std::size_t fewest, std::size_t most,
             Field (*each)(Color&) = opaque_color);
/// Marks a field as literal text, so that a cell of a `--table` file is used for it exactly as written.
Field literal(Field field);
/// Makes a field be left out of recipes while `is_idle` says that it has no effect. Scenes that do not use
/// the key then keep the same recipe, and so the same output files.
Field omitted_when(Field field, std::function<bool()> is_idle);
/// Gives `init` and editors a value to show for a key that has no default.
Field with_example(Field field, const Value& example);

Field choice(const Words& names, std::function<void(std::size_t)> set, std::function<std::size_t()> get);

/// Makes a field that chooses an enumerator by name. `names` must be in the order of the enumeration.
template <class Enum> Field choice(Enum& member, const Words& names) {
    return choice(
        names, [&member](std::size_t index) { member = static_cast<Enum>(index); },
        [&member] { return static_cast<std::size_t>(member); });
}

/// Makes a field for a nested TOML table with these keys. `name` is the table's dotted name, for messages.
Field table(const std::string& name, const std::function<Keys()>& keys, const Misplaced& misplaced = {});

/// Makes a field for a table of tables that the user names, such as [layers.title]. `Item` must have
/// `keys()`. The items keep the file's order.
template <class Item>
Field named_tables(const std::string& name, std::vector<std::pair<std::string, Item>>& items) {
    Field field = table(name, [name, &items] {
        Keys keys;
        for (auto& item : items) {
            keys.push_back(
                {item.first, table(name + '.' + item.first, [&item] { return item.second.keys(); }), ""});
        }
        return keys;
    });
    field.schema = Value::Table{{"type", "object"}, {"additionalProperties", table_schema(Item().keys())}};
    field.read = [&items, read = field.read](const Value& value) {
        items.clear();
        if (const auto* members = value.as<Value::Table>()) {
            for (const Member& member : *members) {
                items.emplace_back(member.key, Item());
            }
        }
        read(value);
    };
    field.write = [&items, write = field.write] { return items.empty() ? std::nullopt : write(); };
    return field;
}

/// Returns the items of a list of [[name]] tables. Throws an InputError unless the value is a list of at most
/// `most` items.
const Value::List& list_of_tables(const Value& value, const std::string& name, std::size_t most);

/// Makes a field for a list of up to `most` tables, such as [[shots]]. `Item` must have `keys()`.
/// `finish(table, item)` is called for each table that was read without a mistake, and may throw an
/// InputError.
template <class Item, class Finish>
Field table_list(const std::string& name, std::vector<Item>& items, std::size_t most, Finish finish) {
    return {"a list of tables", Value::Table{{"type", "array"}, {"items", table_schema(Item().keys())}},
            [=, &items](const Value& value) {
                items.clear();
                Diagnostics errors;
                for (const Value& table : list_of_tables(value, name, most)) {
                    const std::size_t known = errors.size();
                    read_table(table, items.emplace_back().keys(), name + '.', errors);
                    if (errors.size() == known) {
                        attempt(errors, table.where(), [&] { finish(table, items.back()); });
                    }
                }
                throw_if_any(errors);
            },
            [&items] {
                Value::List tables;
                std::ranges::transform(items, std::back_inserter(tables),
                                       [](Item& item) { return write_table(item.keys()); });
                return tables.empty() ? std::nullopt : std::optional<Value>(tables);
            }};
}

/// Makes a field for a member that files may leave out. `bind` makes the field for its value.
template <class T, class Bind> Field optional(std::optional<T>& member, const Bind& bind) {
    auto held = std::make_shared<T>();
    Field field = bind(*held);
    field.read = [&member, held, read = field.read](const Value& value) {
        read(value);
        member = *held;
    };
    field.write = [&member, held, write = field.write]() -> std::optional<Value> {
        if (!member) {
            return std::nullopt;
        }
        *held = *member;
        return write();
    };
    if (field.mix) {
        field.mix = [&member, held, mix = field.mix](const Value& from, const Value& to, double t) {
            mix(from, to, t);
            member = *held;
        };
    }
    return field;
}

/// Makes a field for a member whose default, `usual()`, depends on other keys. Files and recipes always show
/// the value that is in effect.
template <class T, class Bind, class Default>
Field defaulted(std::optional<T>& member, Bind bind, Default usual) {
    Field field = optional(member, bind);
    field.write = [usual, write = field.write] { return write().value_or(usual()); };
    return field;
}

Field with_auto(Field field, std::function<void()> reset);

/// Makes a field for a member that follows other keys until it is given a value. Files write the empty state
/// as "auto".
template <class T, class Bind> Field automatic(std::optional<T>& member, const Bind& bind) {
    return with_auto(optional(member, bind), [&member] { member.reset(); });
}

/// Makes a field for a keyframed member whose values cannot be mixed until they are used, such as two
/// palettes, or "auto" and a number. The member stores both values and the fraction between them. `bind`
/// makes the field for one value.
template <class T, class Bind> Field between(Between<T>& member, const Bind& bind) {
    Field field = bind(member.from);
    field.mix = [&member, read_from = field.read, read_to = bind(member.to).read](const Value& from,
                                                                                  const Value& to, double t) {
        read_from(from);
        read_to(to);
        member.t = t;
    };
    return field;
}

/// Makes a field for a keyframed member whose value at each keyframe may be "auto". `bind` makes the field
/// for a value other than "auto".
template <class T, class Bind> Field automatic(Between<std::optional<T>>& member, const Bind& bind) {
    return between(member, [&bind](std::optional<T>& one) { return automatic(one, bind); });
}

/// Declares the earliest part of the work that a key can change, and who decides the key in a shot.
Field affects(Affects part, Field field, Scope scope = Scope::scene);
/// Declares a key of a kind that changes how the scene looks, and never how it moves.
inline Field look(Field field) { return affects(Affects::image, std::move(field)); }

// The functions below declare what keyframes may do with a field. See Keyframing.
Field keyed(Field field, Keyframing motion = Keyframing::keyed);
inline Field integrated(Field field) { return keyed(std::move(field), Keyframing::integrated); }
/// Gives a field the reason why it cannot be keyframed. `why` completes the message "KEY cannot be keyframed,
/// since".
Field fixed(Field field, std::string why);

} // namespace seedreel::field
