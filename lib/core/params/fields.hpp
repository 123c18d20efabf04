#pragma once

#include "core/image/srgb.hpp"
#include "core/params/keys.hpp"

#include <memory>
#include <optional>

namespace seedreel {

/// A key's value while keyframes take it from one value to another. Without keyframes, it is just `from`.
template <class T> struct Between {
    T from;
    T to = from;
    double t = 0;
};

/// A colour that is "auto" until it is set.
using AutoColor = Between<std::optional<Color>>;

/// `usual` is what "auto" stands for.
inline Color resolve(const AutoColor& color, Color usual) {
    return mix_in_oklab(color.from.value_or(usual), color.to.value_or(usual), color.t);
}

} // namespace seedreel

namespace seedreel::field {

// The kinds of value that keys have. Each binds a struct member.

Field integer(int& member, int low, int high);
Field integer(std::int64_t& member, std::int64_t low, std::int64_t high);
Field real(double& member, double low, double high);
/// [x, y] and [x, y, z], with each number from -`most` to `most`.
Field vector(Vec2& member, double most);
Field vector(Vec3& member, double most);
Field boolean(bool& member);
Field text(std::string& member);
/// One text, or a list of them.
Field names(Words& member);
Field time(Fraction& member);
/// A time above 0.
Field duration(Fraction& member);
/// A time up to a minute.
Field short_time(Fraction& member);
Field rate(Fraction& member);
Field size(Size& member);
Field color(Color& member);
Field opaque_color(Color& member);
/// From `fewest` to `most` opaque colours.
Field colors(std::vector<Color>& member, std::size_t fewest, std::size_t most);
/// Has a table's cell for this field taken letter for letter.
Field literal(Field field);
/// Leaves a key out of recipes while it has no effect, so that scenes which do not use it keep their files.
Field omitted_when(Field field, std::function<bool()> is_idle);
/// Gives `init` and editors a value to show for a key that has no default.
Field with_example(Field field, const Value& example);

Field choice(const Words& names, std::function<void(std::size_t)> set, std::function<std::size_t()> get);

/// The names are in the order of the enumeration.
template <class Enum> Field choice(Enum& member, const Words& names) {
    return choice(
        names, [&member](std::size_t index) { member = static_cast<Enum>(index); },
        [&member] { return static_cast<std::size_t>(member); });
}

/// A table inside another. `name` is its dotted name, for messages.
Field table(const std::string& name, const std::function<Keys()>& keys, const Misplaced& misplaced = {});

/// A table of tables that the user names, such as [layers.title]. `Item` has `keys()`. They keep the file's
/// order.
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

/// Throws an InputError unless the value is a list of at most `most` items, as [[name]] tables make.
const Value::List& list_of_tables(const Value& value, const std::string& name, std::size_t most);

/// A list of tables, such as [[shots]]. `Item` has `keys()`. `finish(table, item)` follows each one that was
/// read without a mistake, and may throw an InputError.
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

/// A member that files may leave out. `bind` makes the field for its value.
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

/// A member whose default depends on other keys. Files and recipes always show the value that is in effect.
template <class T, class Bind, class Default>
Field defaulted(std::optional<T>& member, Bind bind, Default usual) {
    Field field = optional(member, bind);
    field.write = [usual, write = field.write] { return write().value_or(usual()); };
    return field;
}

Field with_auto(Field field, std::function<void()> reset);

/// A member that follows other keys until it is given a value. Files spell that "auto".
template <class T, class Bind> Field automatic(std::optional<T>& member, const Bind& bind) {
    return with_auto(optional(member, bind), [&member] { member.reset(); });
}

/// A member that keyframes can leave between two values which cannot be mixed until they are used, such as
/// two palettes, or "auto" and a number. `bind` makes the field for one value.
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

/// The same for a member that is "auto" until it is given a value.
template <class T, class Bind> Field automatic(Between<std::optional<T>>& member, const Bind& bind) {
    return between(member, [&bind](std::optional<T>& one) { return automatic(one, bind); });
}

/// Declares the earliest part of the work that a key can change, and who decides the key in a shot.
Field affects(Affects part, Field field, Scope scope = Scope::scene);
/// Declares a key of a kind that changes how the scene looks, and never how it moves.
inline Field look(Field field) { return affects(Affects::image, std::move(field)); }

// These say what keyframes may do with a field; see Motion.
Field keyed(Field field, Keyframing motion = Keyframing::keyed);
inline Field integrated(Field field) { return keyed(std::move(field), Keyframing::integrated); }
/// `why` completes "it cannot be keyframed, since".
Field fixed(Field field, std::string why);

} // namespace seedreel::field
