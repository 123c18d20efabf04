#pragma once

#include "core/params/value.hpp"

namespace seedreel {

/// One case as a suite lists it, before its keys are checked: a [[case]] table, with one of its seeds if it
/// has `seeds`. It points into the suite's document.
struct ListedCase {
    const Value* table;
    /// The suite's [defaults], or null if it has none.
    const Value* defaults;
    /// The case's name, with its seed filled in. It is empty if the case has no name.
    std::string name;
    std::optional<std::int64_t> seed;

    /// Returns the case's own value of a key, or else the default, or else null.
    [[nodiscard]] const Value* find(std::string_view key) const;
};

/// Returns the cases that one [[case]] table stands for. Throws an InputError if its `name` or `seeds` is
/// wrong.
std::vector<ListedCase> listed_cases(const Value& table, const Value* defaults);

} // namespace seedreel
