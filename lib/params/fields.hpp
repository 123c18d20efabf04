#pragma once

// The kinds of value that keys have. Each binds a struct member.

#include "params/keys.hpp"

#include <memory>

namespace seedreel::field {

Field integer(int& member, int low, int high);
Field integer(std::int64_t& member, std::int64_t low, std::int64_t high);
Field real(double& member, double low, double high);
Field boolean(bool& member);
Field text(std::string& member);
Field time(Fraction& member);
/// A time above 0.
Field duration(Fraction& member);
Field rate(Fraction& member);
Field size(Size& member);
Field color(Color& member);
Field opaque_color(Color& member);

Field choice(const Words& names, std::function<void(std::size_t)> set, std::function<std::size_t()> get);

/// The names are in the order of the enumeration.
template <class Enum> Field choice(Enum& member, const Words& names) {
    return choice(
        names, [&member](std::size_t index) { member = static_cast<Enum>(index); },
        [&member] { return static_cast<std::size_t>(member); });
}

/// A member that files may leave out. `bind` makes the field for its value.
template <class T, class Bind> Field optional(std::optional<T>& member, Bind bind) {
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
    return field;
}

Field with_auto(Field field, std::function<void()> reset);

/// A member that follows other keys until it is given a value. Files spell that "auto".
template <class T, class Bind> Field automatic(std::optional<T>& member, Bind bind) {
    return with_auto(optional(member, bind), [&member] { member.reset(); });
}

} // namespace seedreel::field
